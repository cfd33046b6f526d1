import { isCode, isManifest, isTest } from "../domain/file-kinds.ts";
import { globMatcher } from "../text/globs.ts";

const isRunnerSetting = globMatcher(
  [
    "**/{makefile,gnumakefile,justfile,rakefile,taskfile.yml,cmakelists.txt,deno.json,.npmrc,.rspec}",
    "**/{conftest.py,noxfile.py,pytest.ini,tox.ini,setup.cfg,phpunit.xml,phpunit.xml.dist}",
    "**/{.mocharc*,{vitest,vite,jest,karma,ava,playwright}.{config,conf,setup,workspace}.*}",
    "**/{run-tests,run_tests,runtests,test,check}{,.sh}",
  ],
  { anyCase: true },
);

const SUPPORT =
  /(^|\/)_*(fixtures?|helpers?|utils?|support|mocks?|snapshots?|testdata|setup|init)_*(\/|\.\w+$)/i;
const NAMED_AS_TEST = /[._-](test|spec)\.\w+$|(^|\/)test_[^/]+$/;

export const decidesTestRun = (path: string) => isManifest(path) || isRunnerSetting(path);

/** How the tests are run is the same with a fix and without it, or switching a test off would pass for a fix. */
export const isPartOfFix = (path: string) => !isTest(path) && !decidesTestRun(path);

/** A file that a runner can be pointed at, as opposed to one that tests only use. */
export const holdsTests = (path: string) =>
  isTest(path) && isCode(path) && !decidesTestRun(path) && (NAMED_AS_TEST.test(path) || !SUPPORT.test(path));
