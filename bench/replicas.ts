// Three replicas on one PostgreSQL, with one killed and the database restarted midway. Takes a number of pull requests.
// Each has two workers, and every delivery comes twice, shuffled. The replica is killed just as a comment
// lands, and PostgreSQL crashes just as a merge does. Two pull requests in ten must stay open.
import { tellReplicaStory } from "../test/support/replicas/story.ts";

const count = Number(process.argv[2] ?? 1000);
if (!Number.isInteger(count) || count < 10) throw new Error("Give a number of pull requests, 10 or more.");

const { wrong, comments, merges, sound, exits, ...story } = await tellReplicaStory(count);
console.log(`${count} pull requests and ${story.deliveries} deliveries took ${story.seconds.toFixed(0)} s
Ended wrong     ${wrong.length}
Comments sent   ${comments} (${count} wanted)
Merges          ${merges} (${sound} wanted)
Model calls     ${story.reviews}
Forge requests  ${story.requests}
Replicas' exits ${exits.join(", ")}`);

if (wrong.length > 0 || comments !== count || merges !== sound || exits.join() !== "0,0,SIGKILL") {
  console.error(wrong.slice(0, 20), story.log.slice(-6000));
  process.exitCode = 1;
}
