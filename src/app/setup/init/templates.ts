export const PULL_TEMPLATE = `## What changes, and why

<!-- Link the issue, if there is one. -->

## How it was tested

<!-- Name the tests that you added, or say what you ran. -->
`;

export const BUG_TEMPLATE = `---
name: Bug report
about: Something does not work as it should
---

## What happened, and what you expected

## Steps to reproduce it

## Version and system
`;

export const FEATURE_TEMPLATE = `---
name: Feature request
about: Something that the project should be able to do
---

## The problem that you have

## What would solve it
`;
