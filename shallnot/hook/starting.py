"""Notes how the project stands before the agent touches it."""

from attrs import evolve

from shallnot.files.tree import is_within
from shallnot.hook.checkout import open_checkout
from shallnot.hook.messages import BLOCK_OPENING
from shallnot.hook.records import Conversation, Turn
from shallnot.hook.session import Session
from shallnot.model.harnesses import Moment


def start_turn(session: Session, moment: Moment) -> None:
    is_prompt = moment is Moment.PROMPT
    if session.is_remembered and not (is_prompt and _is_the_users_prompt(session)):
        return
    root = session.root
    interrupted = session.conversation
    if root and session.event.cleared:
        interrupted = session.latest_in(root) or interrupted
    turns = _interrupted_turns(interrupted, session.directory)
    if is_prompt and not session.event.read_only:
        turns = {project: evolve(turn, read_only=False) for project, turn in turns.items()}
    if root and root not in turns:
        with open_checkout(session, root, None) as checkout:
            start = checkout.as_start(session.progress_in(root).uncompared_baseline)
        turns[root] = Turn(start=start, is_open=is_prompt, read_only=is_prompt and session.event.read_only)
    projects = dict(session.conversation.projects)
    for project, turn in turns.items():
        projects[project] = evolve(session.progress_in(project), turn=turn, last_stop=None)
    conversation = Conversation(projects=projects, watched=tuple(turns), turn_id=session.event.turn)
    if not turns:
        conversation = evolve(conversation, began_outside=session.directory)
    session.save(conversation)
    if root and turns[root].is_open:
        session.note_as_latest(root)


def _is_the_users_prompt(session: Session) -> bool:
    """Some harnesses announce our own block as a prompt."""
    event, conversation = session.event, session.conversation
    if event.turn and event.turn == conversation.turn_id:
        return False
    was_blocked = any(progress.turn.blocks for progress in conversation.projects.values())
    return not (was_blocked and BLOCK_OPENING in event.prompt)


def _interrupted_turns(conversation: Conversation, directory: str) -> dict[str, Turn]:
    """A turn that had no last answer goes on from its first start, so that an interrupt hides nothing."""
    turns = {}
    for root in conversation.watched:
        turn = conversation.projects[root].turn
        is_near = is_within(directory, root) or is_within(root, directory)
        if turn.is_open and is_near:
            turns[root] = evolve(turn, blocks=0, said=frozenset())
    return turns
