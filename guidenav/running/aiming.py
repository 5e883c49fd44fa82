"""Notices a loop whose edits or deletions, for rows that differ, all go to one place.

A key is inferred, and one that all the rows share would pass for a list of one record, repeated.
"""

from collections import defaultdict
from collections.abc import Sequence

from guidenav.model.errors import RefusedError
from guidenav.model.results import handle_of
from guidenav.running.calls import StepCall
from guidenav.running.values.bindings import Bindings, key_of
from guidenav.workflow.control.looping import ONE_REQUEST, loops_ignored
from guidenav.workflow.dataflow import upstream


def check_aims(calls: Sequence[StepCall], bindings: Bindings) -> list[str]:
    """Refuses where the rows' own key does not tell them apart, and otherwise gives warnings."""
    if len(calls) < 2 or not all(call.ready for call in calls):
        return []
    step, tool, workflow = calls[0].step, calls[0].tool, bindings.workflow
    is_edit = tool.call.overwrites or tool.call.deletes or step.effect == "destructive"
    if not (step.each and is_edit) or step.each in loops_ignored(step, workflow):
        return []
    # A query's rows may well be about one record, as those of a join are.
    sources = map(workflow.step, upstream(workflow, [step.each.step]))
    are_records = not any(bindings.mesh.tool(source.tool).query_input for source in sources)
    lister, by_reply = workflow.step(step.each.step), defaultdict(list)
    for call in calls:
        by_reply[key_of(lister, call.cursor[step.each].cursor)].append(call)
    for group in by_reply.values() if are_records else ():
        rows = [call.cursor[step.each] for call in group]
        has_one_aim = len(group) > 1 and all(call.aim == group[0].aim for call in group)
        if has_one_aim and rows[0].item.id and len({handle_of(row.raw) for row in rows}) > 1:
            number = workflow.number_of(lister.id)
            raise RefusedError(
                "same_record",
                f'"{step.label}" would go to the same record for {len(rows):,} different rows, '
                f'since each has the key "{rows[0].item.id}". Link its input to the field that '
                f"tells them apart, as in link NAME={{{number}.FIELD}}, or keep only one row.",
            )
    if any(call.args != calls[0].args for call in calls):
        return []
    return [f'"{step.label}" {ONE_REQUEST} for all {len(calls):,} items.']
