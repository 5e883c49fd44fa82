"""Writes "only if it is missing": a read of the list that `sameness` finds, and a condition.

The check is worth nothing unless its list is the one that the write adds to. So the two take their
parents from one place, and `with_guards_following` restores that after every change to a walk.
"""

from itertools import dropwhile

from guidenav.language.filter_inputs import choice_for_all, is_state
from guidenav.language.words import distinct, name_words
from guidenav.model import paths
from guidenav.model.data import replace
from guidenav.model.errors import RefusedError
from guidenav.model.mesh import Mesh
from guidenav.model.text import regular_plural
from guidenav.workflow.combining import binding_of, names_by_id
from guidenav.workflow.control.conditions import Presence, own_name_sought, presence_in
from guidenav.workflow.control.sameness import LookUp, input_path, look_up_for
from guidenav.workflow.dataflow import binding_at, input_at, loops_varying, rewritten, steps_read
from guidenav.workflow.scope import Scope
from guidenav.workflow.steps import (
    UNGIVEN,
    Binding,
    Condition,
    Const,
    Leaf,
    Ref,
    Step,
    Workflow,
    input_ref,
    is_given,
    reads_input_of,
)
from guidenav.workflow.wiring import extend

_PUT_IN = "existing_"
"""The id of a read that was put in for a check starts so. No other read is ever moved for one."""


def origin_of(binding: Binding | None, workflow: Workflow) -> Binding | None:
    """Follows references to other steps' inputs back to what those are bound to."""
    if isinstance(binding, Ref) and binding.side == "input":
        return origin_of(binding_at(binding, workflow.step(binding.step)), workflow)
    return binding


def _holder(step: Step, name: str, workflow: Workflow) -> Binding:
    """Returns where an input's value comes from. A typed or open one is known by its place.

    Two values that were typed alike are two inputs of a skill, which a run may give differently.
    """
    binding = step.args.get(name)
    if isinstance(binding, Ref) and binding.side == "input":
        source = workflow.step(binding.step)
        if paths.of(inner := input_at(binding, source)) == binding.path:
            return _holder(source, inner, workflow)
    return input_ref(step.id, name) if binding is None or is_given(binding) else binding


def is_tied(read: Step, write: Step, look_up: LookUp, workflow: Workflow) -> bool:
    """Tells whether the read lists the place that the write adds to, whatever a run is given."""
    return read.tool == look_up.tool.id and all(
        _holder(read, theirs, workflow) == _holder(write, own, workflow)
        for theirs, own in look_up.parents.items()
    )


def lists_in_same_place(read: Step, write: Step, look_up: LookUp, workflow: Workflow) -> bool:
    """Tells whether it does so with the values that they have now."""
    return read.tool == look_up.tool.id and all(
        _holder(read, theirs, workflow) == _holder(write, own, workflow)
        or (origin_of(read.args.get(theirs), workflow) or UNGIVEN)
        == origin_of(write.args.get(own), workflow)
        != UNGIVEN
        for theirs, own in look_up.parents.items()
    )


def lists_checked(write: Step, workflow: Workflow) -> dict[int, Step]:
    """Maps the place of each "only if it is missing" among the conditions to its list."""
    return {
        place: workflow.step(read)
        for place, condition in enumerate(write.when)
        if own_name_sought(condition, write)
        for read in condition.tables.values()
    }


def looks_elsewhere(write: Step, workflow: Workflow, mesh: Mesh) -> bool:
    """Tells whether it checks lists of its own kind, and none is sure to be the one it adds to."""
    reads = lists_checked(write, workflow).values()
    look_up = look_up_for(write, mesh) if reads else None
    return look_up is not None and all(
        read.tool == look_up.tool.id and not is_tied(read, write, look_up, workflow)
        for read in reads
    )


def only_if_missing(write: Step, look_up: LookUp, workflow: Workflow, mesh: Mesh) -> Workflow:
    """Gives the write its condition. Unless the whole list is read already, that goes in first."""
    usable = (
        step
        for step in workflow.steps[: workflow.steps.index(write)]
        if is_tied(step, write, look_up, workflow) and _is_whole(step, look_up)
        if workflow.runs_once_for(step, write)
    )
    if (read := next(usable, None)) is None:
        workflow, read = _with_listing(write, look_up, workflow, mesh)
        write = workflow.step(write.id)
    names = names_by_id(workflow)
    number, tool = names[write.id][1:], mesh.tool(write.tool)
    first, *rest = ((column, f"{{{number}.{own}}}") for column, own in look_up.sought.items())
    text = Presence(names[read.id], False, *first, tuple(rest)).text
    uses = binding_of({names[read.id]: read}).parts
    for own in look_up.sought.values():
        uses[f"{number}.{own}"] = Ref(write.id, input_path(own, tool), "input")
    others = (condition for condition in write.when if not own_name_sought(condition, write))
    return workflow.with_steps(replace(write, when=(*others, Condition(text, uses))))


def compares_less(condition: Condition, look_up: LookUp) -> bool:
    """Tells whether it leaves out a column that tells the write's record from the others."""
    found = presence_in(condition)
    return not (found and look_up.sought.keys() <= found.compared.keys())


def with_guards_following(before: Workflow, after: Workflow, mesh: Mesh) -> Workflow:
    """Keeps each check on the list that its write adds to, through any change to the workflow.

    A condition that looked somewhere else from the start is the navigator's own, and is left so.
    """
    were = {step.id: step for step in before.steps}
    for write_id in [step.id for step in after.steps if step.when]:
        for place in lists_checked(after.step(write_id), after):
            write, was = after.step(write_id), were.get(write_id)
            if not (was and (look_up := look_up_for(write, mesh))):
                continue
            read = lists_checked(write, after)[place]
            if lists_in_same_place(read, write, look_up, after):
                after = _sharing(read, write, look_up, after)
            texts = {was.when[at].text: old for at, old in lists_checked(was, before).items()}
            old = texts.get(write.when[place].text)
            write = after.step(write_id)
            if not (old and lists_in_same_place(old, was, look_up, before)):
                continue
            is_tied_still = is_tied(read, write, look_up, after)
            if is_tied_still and _is_whole(read, look_up):
                continue
            is_moved_alone = not is_tied_still and read.id == old.id and read.args != old.args
            if is_moved_alone and write == was and _only_serves(read, write, after):
                number = after.number_of(write.id)
                message = f"This list must be the one that step {number} adds to."
                raise RefusedError("follows", f"{message} Say at {number}, and change it there.")
            after = _following(write, place, old, look_up, after, mesh)
    return after


def _sharing(read: Step, write: Step, look_up: LookUp, workflow: Workflow) -> Workflow:
    """What the write was given alike, it now takes from the read, so that a skill asks once."""
    shared = {
        own: input_ref(read.id, theirs)
        for theirs, own in look_up.parents.items()
        if isinstance(write.args.get(own), Const)
    }
    is_within = workflow.runs_once_for(read, write)
    return workflow.with_steps(replace(write, args=write.args | shared)) if is_within else workflow


def _following(
    write: Step, place: int, was: Step, look_up: LookUp, workflow: Workflow, mesh: Mesh
) -> Workflow:
    """Points that condition of the write at a list that fits. `was` is its list as it stood."""
    read = next((step for step in workflow.steps if step.id == was.id), None)
    if read is None:
        return workflow
    is_own = _only_serves(read, write, workflow)
    is_narrowed = _is_whole(was, look_up) and not (is_own or _is_whole(read, look_up))
    if is_narrowed or not is_tied(read, write, look_up, workflow):
        if is_own:
            workflow = _taken_out(read, write, workflow)
        write = workflow.step(write.id)
        workflow, read = _with_listing(write, look_up, workflow, mesh, read.id * is_own)
        write = workflow.step(write.id)
    elif not _is_whole(was, look_up):
        return workflow
    condition = write.when[place]
    uses = condition.uses | binding_of(dict.fromkeys(condition.tables, read)).parts
    when = (*write.when[:place], replace(condition, uses=uses), *write.when[place + 1 :])
    return workflow.with_steps(replace(write, when=when))


def _widest(look_up: LookUp) -> dict[str, Const]:
    """A list often leaves out the closed records unless it is asked for all."""
    tool = look_up.tool
    fields = (field for field in tool.inputs if is_state(field) or field.kind == "boolean")
    widest = ((field, choice_for_all(field, tool.description)) for field in fields)
    return {f.name: Const(f.kind == "boolean" or choice) for f, choice in widest if choice}


def _is_whole(read: Step, look_up: LookUp) -> bool:
    """A typed `all` does not count, since it is an input of the skill."""
    rest = {name: given for name, given in read.args.items() if name not in look_up.parents}
    return rest == _widest(look_up) and not read.when


def _only_serves(read: Step, write: Step, workflow: Workflow) -> bool:
    """Tells whether the read was put in for this write's check, and nothing else takes its rows."""
    is_put_in = read.id.startswith(_PUT_IN) or Const("all") in read.args.values()
    unguarded = tuple(c for c in write.when if not own_name_sought(c, write))
    others = workflow.with_steps(replace(write, when=unguarded))
    return is_put_in and read.id not in steps_read(others)


def _taken_out(read: Step, write: Step, workflow: Workflow) -> Workflow:
    """Removes a read that is to go in again just before the write.

    Of the steps that it passes, the first to share one of its inputs holds that for the others.
    """
    heirs: dict[Ref, Binding | None] = {}
    for step in workflow.steps[workflow.steps.index(read) + 1 : workflow.steps.index(write) + 1]:

        def inherited(leaf: Leaf) -> Binding | None:
            if reads_input_of(leaf, read.id):
                return heirs.get(leaf) or binding_at(leaf, read)
            return leaf

        workflow = workflow.with_steps(*rewritten(Workflow((step,)), inherited).steps)
        for name, given in step.args.items():
            if reads_input_of(given, read.id) and not isinstance(inherited(given), Ref):
                heirs[given] = input_ref(step.id, name)
    return workflow.without_steps([read.id])


def _with_listing(
    write: Step, look_up: LookUp, workflow: Workflow, mesh: Mesh, read_id: str = ""
) -> tuple[Workflow, Step]:
    """Puts a read in before the write, which then takes its parents from that read.

    A typed parent thus stays one input of the skill. The read is in no loop that it does not need.
    """
    parents = {t: write.args[own] for t, own in look_up.parents.items() if own in write.args}
    read = extend(Scope(Workflow(), mesh), look_up.tool).steps[-1]
    nouns = name_words(regular_plural(mesh.noun_in(read.output, read.output.items)))
    taken = [step.id for step in workflow.steps]
    read_id = read_id or distinct([*taken, _PUT_IN + "_".join(nouns)])[-1]
    read = replace(read, id=read_id, args={**parents, **_widest(look_up)})
    needed = loops_varying(read, workflow)
    each, around = workflow.placing(
        [*dropwhile(lambda loop: loop not in needed, workflow.loops(write))]
    )
    read = replace(read, each=each, around=around)
    shared = {
        own: input_ref(read.id, theirs)
        for theirs, own in look_up.parents.items()
        if not isinstance(write.args.get(own), Ref)
    }
    place = taken.index(write.id)
    write = replace(write, args=write.args | shared)
    steps = (*workflow.steps[:place], read, write, *workflow.steps[place + 1 :])
    return replace(workflow, steps=steps), read
