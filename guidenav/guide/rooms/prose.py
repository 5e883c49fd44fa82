"""A room's name and description, for worlds that wrote none too."""

from guidenav.guide.navigator import Navigator
from guidenav.guide.places.atlas import gives
from guidenav.guide.room import Question
from guidenav.guide.rooms.signposts import complete_draft
from guidenav.guide.walk.moves import HandedOver
from guidenav.language.words import STOP_WORDS, name_words, singular
from guidenav.model.mesh import Mesh
from guidenav.model.text import counted, listed, plural, shortened, with_article
from guidenav.model.tools import CORE, Tool, writes
from guidenav.model.types import TABLE, Field
from guidenav.planning.coverage.given.settings import DATES
from guidenav.workflow.dataflow import picked_lists
from guidenav.workflow.steps import Items, Step, refs

_LONGEST_NAME = 30
"""A longer label is a document's title, which would not read as a place in a sentence."""
_OPTIONS_NAMED = 6
"""The form and `examine` list every optional input."""
_KINDS = {
    "integer": ("a whole number", "whole numbers"),
    "number": ("a number", "numbers"),
    "date": ("a date", "dates"),
    "datetime": ("a date and a time", "dates with times"),
    "period": ('a period, such as "last month"', "periods"),
    "object": ("a JSON object", "JSON objects"),
    "file": ("the path of a file", "paths of files"),
}
_PLACES = {
    "passthrough": "The Oracle",
    "shaping": "The Sorting Room",
    "skill": "A Well-Trodden Path",
}


def region_name(mesh: Mesh, name: str) -> str:
    integration = mesh.integrations.get(name)
    label = integration.label if integration else ""
    return label if 0 < len(label) <= _LONGEST_NAME else name


def lines(*parts: str) -> str:
    return "\n".join(filter(None, parts))


def title(nav: Navigator) -> str:
    state, latest = nav.state, nav.state.latest
    if state.standing and latest and not state.listing:
        return shortened(state.standing.name, 60)
    if state.offers and state.offers[0].step:
        return "The Lost and Found"
    if latest is None:
        return "The Crossroads"
    tool = nav.tool(latest)
    return tool.room or _PLACES.get(tool.role) or _place_of(nav.mesh, tool)


def scene(nav: Navigator) -> str:
    """Say where the navigator is, and what they carry."""
    state, latest = nav.state, nav.state.latest
    if state.standing and latest:
        where = f"You stand at {with_article(state.standing.noun)}."
        if state.withdrawn:
            again = "Run previews it again; any other step takes its place."
            return f'{where} You withdrew "{latest.label}". {again}'
        proposing = latest.id != state.standing.source.step
        return f'{where} You chose "{latest.label}".' if proposing else where
    if latest is None:
        return _start(nav)
    tool = nav.tool(latest)
    sentences = [tool.prose.strip() or _arrival(nav, tool)]
    if carried := inventory(nav):
        sentences.append(f"You carry {listed(carried[-3:])}.")
    if state.seen and state.seen.table and state.seen.table.truncated:
        sentences.append(state.seen.table.why_cut or "There are more rows than these.")
    sentences += state.seen.notes if state.seen else ()
    if state.each:
        noun = nav.mesh.noun_in(nav.workflow.step(state.each.step).output, state.each.path)
        sentences.append(f"The next steps take each {noun} in turn, until you say end.")
    return " ".join(filter(None, sentences))


def handover_note(nav: Navigator) -> str:
    last = nav.state.last
    if not isinstance(last, HandedOver) or nav.waiting_run:  # a preview starts with what is open
        return ""
    return f"This walk was handed to {with_article(last.to)}: {last.label}"


def search_reminder(nav: Navigator) -> str:
    words = shortened(nav.view.search, 40)
    return f'You searched for "{words}". Say look for the usual exits.' if words else ""


def time_hints(nav: Navigator, form: tuple[Question, ...]) -> str:
    """Optional inputs are never asked for, so the room tells of a time that the goal gives.

    A time that a step accounts for already has chosen records, and is not to be written over them.
    """
    sure = [q for q in form if q.prefill and q.kind in DATES and not q.required]
    if sure and nav.coverage.covered:
        return ""
    used = [phrase.text.casefold() for phrase in nav.coverage.phrases if phrase.state == "done"]
    sure = [q for q in sure if not any(str(q.prefill).casefold() in text for text in used)]
    said = listed((f"set {q.name}={q.prefill}" for q in sure[:2]), "or")
    return f"The goal suggests: {said}" if said else ""


def input_request(
    asking: Question, value_form: str, form: tuple[Question, ...], *, body_is_empty: bool
) -> str:
    """`value_form` is from `form_of_value`."""
    if asking.grounding:
        draft = "a draft to start from, and " if asking.grounding.starter else ""
        return f"You have {draft}a list of what a query can name."
    sentences = [f'What should "{asking.name}" be?']
    if body_is_empty:
        sentences.insert(0, "So far it would send nothing.")
    if about := asking.description:
        sentences.append(about[0].upper() + about[1:] + "." * (about[-1] not in ".?!…"))
    if asking.outline:
        sentences.append(f"Give it in the form {asking.outline}.")
    elif value_form:
        sentences.append(f"Give {value_form}.")
    optional = [q.name for q in form if not q.required and not q.value and q.name != asking.name]
    if len(optional) > _OPTIONS_NAMED + 1:
        optional[_OPTIONS_NAMED:] = [f"{len(optional) - _OPTIONS_NAMED} more"]
    if optional:
        sentences.append(f"You can also set {listed(optional)}.")
    return " ".join(sentences)


def form_of_value(field: Field, mesh: Mesh, *, takes_names: bool = False) -> str:
    """Say what an input takes, as in "the id of a channel", or give "" where that is plain."""
    one, several = _KINDS.get(field.kind, ("", "values"))
    if field.choices and not field.many:  # they are the exits
        return ""
    if field.type == TABLE:
        return "a list of rows"
    if field.type and (one or field.many or not field.description):
        noun, key = mesh.noun(field.type), field.key.replace("_", " ")
        one, several = with_article(noun), plural(noun)
        if key and not noun.endswith(key):
            key += " or name" * takes_names
            one, several = f"the {key} of {one}", f"{several}, each by its {key}"
    return f"one or more {several}" if field.many else one


def inventory(nav: Navigator) -> tuple[str, ...]:
    """What the steps so far will give, in their order."""
    shapings = (step for step in nav.workflow.steps if step.role == "shaping")
    narrowed = {ref.step for step in shapings for ref in refs(step)}
    picked = nav.state.pick_labels
    things = (_carried_from(nav, s, picked) for s in nav.workflow.chosen if s.id not in narrowed)
    return tuple(dict.fromkeys(filter(None, things)))


def _carried_from(nav: Navigator, step: Step, picked: dict[Items, str]) -> str:
    shape = step.output
    noun = nav.mesh.noun_in(shape, shape.items)
    if named := picked.get(Items(step.id, shape.items)):
        return f'the {noun} "{shortened(named, 40)}"'
    table = nav.state.seen.table if nav.state.seen and step == nav.state.latest else None
    if shape.items:
        return counted(len(table.rows), noun) if table else plural(noun)
    return with_article(noun) if shape.subject() else ""


def _start(nav: Navigator) -> str:
    if not nav.goal:
        return "You have no goal, and carry nothing."
    if not (nav.outlook.served or complete_draft(nav)):
        return "Nothing in this world seems to serve that goal. These are the nearest ways."
    return "Several ways lead toward your goal. Choosing one runs nothing."


def _arrival(nav: Navigator, tool: Tool) -> str:
    """A region is named only where there is another one to be in."""
    is_read = bool(nav.state.seen and nav.state.seen.table and inventory(nav))
    sentences = [f'"{tool.label}" is in your plan.'] * (not is_read)
    regions = nav.mesh.integrations.keys() - {CORE}
    if len(regions) > 1 and tool.integration in regions and tool.role != "skill":
        sentences.insert(0, f"You are in {region_name(nav.mesh, tool.integration)}.")
    assert nav.state.latest
    waiting = (source for source in picked_lists(nav.state.latest) if not nav.workflow.pick(source))
    if source := next(waiting, None):
        noun = nav.mesh.noun_in(nav.workflow.step(source.step).output, source.path)
        sentences.append(f"It needs one {noun}: say peek to pick it now, or pick when you run.")
    return " ".join(sentences)


def _last_word(label: str) -> str:
    """What a tool with no types is about, as far as its label tells."""
    words = [word for word in name_words(label) if word not in STOP_WORDS]
    return singular(words[-1]) if words else ""


def _place_of(mesh: Mesh, tool: Tool) -> str:
    keyed = [field.type for field in tool.inputs if field.type and field.required]
    type_name = gives(tool) or (keyed[-1] if keyed else "")
    noun = mesh.noun(type_name) if type_name else _last_word(tool.label) or tool.integration
    if tool.effect == "destructive":
        return f"The {noun.title()} Furnace"
    if writes(tool.effect):
        return f"The {noun.title()} Workshop"
    if tool.output.items and type_name:
        return f"The Hall of {plural(noun).title()}"
    return f"The {noun.title()} Chamber"
