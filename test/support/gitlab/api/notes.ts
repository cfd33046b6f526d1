import { isInDiff } from "../positions.ts";
import {
  type Award,
  type Discussion,
  discussionsOf,
  type Item,
  isInsider,
  LEVELS,
  levelOf,
  type Note,
  notesIn,
  type Position,
} from "../state.ts";
import { added } from "../world.ts";
import { userEntity } from "./entities.ts";
import {
  byId,
  type Call,
  found,
  isTrue,
  json,
  listed,
  mergeRequestIn,
  onEitherItem,
  ordered,
  type Routes,
  refuse,
  required,
} from "./route.ts";

const EMOJI = { "+1": "thumbsup", "-1": "thumbsdown" };

/** Nothing in it tells an edit from whatever else moves `updated_at`. */
export function noteEntity(call: Call, item: Item, note: Note) {
  const { isThread, position, resolved } = note.discussion;
  const resolvable = isThread && !note.system;
  return {
    id: note.id,
    type: position ? "DiffNote" : isThread ? "DiscussionNote" : null,
    body: note.body,
    author: userEntity(call, note.author),
    created_at: note.createdAt,
    updated_at: note.updatedAt,
    system: note.system,
    noteable_id: item.id,
    noteable_type: item.kind === "issue" ? "Issue" : "MergeRequest",
    project_id: item.project.id,
    ...(position && { commit_id: null, position }),
    resolvable,
    ...(resolvable && {
      resolved: resolved !== undefined,
      resolved_by: userEntity(call, resolved?.by),
      resolved_at: resolved?.at ?? null,
    }),
    confidential: note.internal,
    internal: note.internal,
    imported: false,
    imported_from: "none",
    noteable_iid: item.iid,
    commands_changes: {},
  };
}

const discussionEntity = (call: Call, item: Item, discussion: Discussion) => ({
  id: discussion.id,
  individual_note: !discussion.isThread,
  notes: notesIn(item, discussion).map((note) => noteEntity(call, item, note)),
});

const awardEntity = (call: Call, note: Note, { id, name, user, at }: Award) => ({
  id,
  name,
  user: userEntity(call, user),
  created_at: at,
  updated_at: at,
  awardable_id: note.id,
  awardable_type: "Note",
});

/** With the system's notes, and with internal ones for whoever may see those. */
function visibleNotes({ user }: Call, item: Item): Note[] {
  return isInsider(item.project, user) ? item.notes : item.notes.filter(({ internal }) => !internal);
}

const visibleDiscussions = (call: Call, item: Item) =>
  discussionsOf({ ...item, notes: visibleNotes(call, item) });
const noteIn = (call: Call, item: Item) => found(byId(visibleNotes(call, item), call.params.note_id));
const discussionIn = (call: Call, item: Item) =>
  found(byId(visibleDiscussions(call, item), call.params.discussion_id), "Discussion");

export function positionIn({ params: { position } }: Call): Position | undefined {
  if (!position) return undefined;
  required(position, "base_sha", "start_sha", "head_sha", "position_type");
  const lines = { old_line: Number(position.old_line) || null, new_line: Number(position.new_line) || null };
  return { old_path: null, new_path: null, line_range: null, ...position, ...lines };
}

function bodyIn({ params }: Call): string {
  required(params, "body");
  if (params.body.trim() === "") refuse(400, '400 Bad request - Note {:note=>["can\'t be blank"]}');
  if (params.body.length > 1_000_000) refuse(400, '400 Bad request - Note {:note=>["is too long"]}');
  return params.body;
}

/** A text of nothing but quick actions is answered with 202. */
function post(call: Call, item: Item, discussion: Discussion | undefined, render: (note: Note) => unknown) {
  const { world, user, params } = call;
  if (item.isLocked && levelOf(item.project, user) === 0) refuse(403);
  const internal = isTrue(params.internal ?? params.confidential);
  const note = world.comment(item, user, bodyIn(call), { discussion, internal });
  return note ? render(note) : json({ commands_changes: {}, summary: ["Commands applied"] }, 202);
}

function ownNoteIn(call: Call, item: Item): Note {
  const note = noteIn(call, item);
  if (note.system || (note.author !== call.user && levelOf(item.project, call.user) < LEVELS.maintainer))
    refuse(403);
  return note;
}

function edit(call: Call, item: Item) {
  const note = ownNoteIn(call, item);
  call.world.editNote(item, note, call.user, bodyIn(call));
  return noteEntity(call, item, note);
}

const remove = (call: Call, item: Item) => call.world.removeNote(item, ownNoteIn(call, item));

export const noteRoutes: Routes = {
  ...onEitherItem({
    "GET /notes"(call, item) {
      const { activity_filter: only = "all_notes" } = call.params;
      const notes = visibleNotes(call, item).filter(
        ({ system }) => only === "all_notes" || system === (only === "only_activity"),
      );
      return listed(call, ordered(call.params, notes), (_, note) => noteEntity(call, item, note));
    },
    "POST /notes": (call, item) => post(call, item, undefined, (note) => noteEntity(call, item, note)),
    "GET /notes/:note_id": (call, item) => noteEntity(call, item, noteIn(call, item)),
    "PUT /notes/:note_id": edit,
    "DELETE /notes/:note_id": remove,

    "GET /discussions": (call, item) =>
      listed(call, visibleDiscussions(call, item), (_, discussion) =>
        discussionEntity(call, item, discussion),
      ),
    "GET /discussions/:discussion_id": (call, item) => discussionEntity(call, item, discussionIn(call, item)),
    "POST /discussions"(call, item) {
      const position = positionIn(call);
      if (position && !isInDiff(call.world, position))
        refuse(400, '400 Bad request - Note {:line_code=>["can\'t be blank", "must be a valid line code"]}');
      const discussion = call.world.newDiscussion({ isThread: true, position, originalPosition: position });
      return post(call, item, discussion, () => discussionEntity(call, item, discussion));
    },
    "POST /discussions/:discussion_id/notes"(call, item) {
      const discussion = discussionIn(call, item);
      if (notesIn(item, discussion)[0].system)
        refuse(400, "400 Bad request - Replies to system notes are not allowed.");
      return post(call, item, discussion, (note) => noteEntity(call, item, note));
    },
    "PUT /discussions/:discussion_id/notes/:note_id": edit,
    "DELETE /discussions/:discussion_id/notes/:note_id": remove,

    "GET /notes/:note_id/award_emoji"(call, item) {
      const note = noteIn(call, item);
      return listed(call, note.awards, (_, award) => awardEntity(call, note, award));
    },
    /** The same one again is answered with 404. */
    "POST /notes/:note_id/award_emoji"(call, item) {
      const { world, user, params } = call;
      required(params, "name");
      const [note, name] = [noteIn(call, item), EMOJI[params.name] ?? params.name];
      if (note.system) refuse(404, "404 Award Emoji Not Found");
      if (note.awards.some((award) => award.user === user && award.name === name))
        refuse(404, "404 Award Emoji Name has already been taken Not Found");
      note.updatedAt = world.tick();
      return awardEntity(
        call,
        note,
        added(note.awards, { id: world.nextId(), name, user, at: note.updatedAt }),
      );
    },
  }),

  /** The merge request's author may resolve anyone's thread. */
  "PUT /projects/:id/merge_requests/:iid/discussions/:discussion_id"(call) {
    const { world, project, user, params } = call;
    const request = mergeRequestIn(call);
    const discussion = discussionIn(call, request);
    required(params, "resolved");
    const isOwn = [request.author, notesIn(request, discussion)[0].author].includes(user);
    if (!discussion.isThread || (!isOwn && levelOf(project, user) < LEVELS.developer)) refuse(403);
    world.resolve(request, discussion, user, isTrue(params.resolved));
    return discussionEntity(call, request, discussion);
  },
};
