"""The `surveys` section. Every way through a survey is tried here, so none can fail later."""

from guidenav.model.surveys import (
    PLACEHOLDER,
    Survey,
    SurveyAnswer,
    SurveyOutcome,
    SurveyQuestion,
    SurveyRule,
)
from guidenav.model.text import usual_title
from guidenav.sources.kit.cycles import cycle_in
from guidenav.sources.kit.settings import Mistakes
from guidenav.storage.documents import Location
from guidenav.worldfile.format import schema

MAX_SURVEY_STATES = 50_000
"""Every way through a survey is checked, and their number can grow exponentially."""


def compile_survey(name: str, stated: schema.SurveySection, mistakes: Mistakes) -> Survey:
    # Tools that sort a file's keys must not change where it starts.
    led_to = {rule.go for question in stated.questions.values() for rule in question.next}
    start_first = sorted(stated.questions.items(), key=lambda entry: entry[0] in led_to)
    survey = Survey(
        name,
        stated.title or usual_title(name),
        {
            key: SurveyQuestion(
                key,
                each.ask,
                tuple(SurveyAnswer(*answer) for answer in each.answers.items()),
                tuple(SurveyRule(rule.go, rule.when) for rule in each.next),
            )
            for key, each in start_first
        },
        {
            key: SurveyOutcome(o.text, o.goal, o.skill, o.inputs)
            for key, o in stated.outcomes.items()
        },
        stated.prose,
    )
    at = ("surveys", name)
    if _names_resolve(at, survey, mistakes) and _ends(at, survey, mistakes):
        _try_every_way(at, survey, mistakes)
    return survey


def _names_resolve(at: Location, survey: Survey, mistakes: Mistakes) -> bool:
    places = [*survey.questions, *survey.outcomes]
    found = []
    for key in survey.outcomes.keys() & survey.questions.keys():
        mistakes.add((*at, "outcomes", key), f'"{key}" is already the name of a question.')
    for question in survey.questions.values():
        for place, rule in enumerate(question.rules):
            here = (*at, "questions", question.id, "next", place)
            found.append(mistakes.known((*here, "go"), "question or outcome", rule.go, places))
            for asked, answers in rule.when.items():
                found.append(mistakes.known(here, "question", asked, survey.questions))
                if found[-1]:
                    valid = [answer.id for answer in survey.questions[asked].answers]
                    found += [mistakes.known(here, f"answer to {asked}", a, valid) for a in answers]
    return all(found)


def _ends(at: Location, survey: Survey, mistakes: Mistakes) -> bool:
    onward = {key: [rule.go for rule in each.rules] for key, each in survey.questions.items()}
    if cycle := cycle_in(onward):
        message = f"These questions go round in a cycle: {' > '.join(cycle)}."
        mistakes.add((*at, "questions", cycle[0], "next"), message)
    return not cycle


def _try_every_way(at: Location, survey: Survey, mistakes: Mistakes) -> None:
    # Ways that differ only in answers that nothing looks back at count as one.
    recalled = {k for q in survey.questions.values() for r in q.rules for k in r.when if k != q.id}
    quoted = {name for outcome in survey.outcomes.values() for name in _quoted(outcome)}
    seen: set[tuple[str, frozenset[tuple[str, str]]]] = set()
    ahead: list[tuple[str, dict[str, str]]] = [(next(iter(survey.questions)), {})]
    while ahead:
        place, given = ahead.pop()
        memory = {k: v if k in recalled else "" for k, v in given.items() if k in recalled | quoted}
        if (state := (place, frozenset(memory.items()))) in seen:
            continue
        seen.add(state)
        if len(seen) > MAX_SURVEY_STATES:
            mistakes.add(at, f"Its rules tell apart more than {MAX_SURVEY_STATES:,} cases.")
            return
        if place in survey.outcomes:
            for name in _quoted(survey.outcomes[place]):
                mistakes.known((*at, "outcomes", place), "question on every way here", name, given)
            continue
        question = survey.questions[place]
        for answer in question.answers:
            answers = given | {place: answer.id}
            if onward := question.leads_to(answers):
                ahead.append((onward, answers))
            else:
                case = ", ".join(f"{k}: {v}" for k, v in answers.items() if k in {place, *recalled})
                mistakes.add((*at, "questions", place, "next"), f"No rule covers {{{case}}}.")
    reached = {place for place, _ in seen}
    for section, names in (("questions", survey.questions), ("outcomes", survey.outcomes)):
        for name in names.keys() - reached:
            mistakes.add((*at, section, name), f'No answers lead to "{name}".')


def _quoted(outcome: SurveyOutcome) -> list[str]:
    texts = (outcome.text, outcome.goal, *outcome.inputs.values())
    return [name for text in texts if isinstance(text, str) for name in PLACEHOLDER.findall(text)]
