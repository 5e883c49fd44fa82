"""Tells an error from a result, in a reply whose protocol says that the call worked.

A field such as `error` or `status: failed` may be the call's verdict, or a fact about a record, as
with a build that failed. What stands beside it decides. With nothing but the trappings of an error,
the call has failed. With a record that has an id and was only read, it is that record's own. With
anything else, the call has worked in part at best: a list is then cut, and a write is of unknown
outcome. A write's reply is searched in depth, since it may hold an outcome for each thing sent.
"""

import re
from collections.abc import Iterator, Mapping

from guidenav.language.words import name_words, singulars, vocabulary
from guidenav.model.data import Json, as_list, scalars
from guidenav.model.errors import MAX_ERROR_CHARACTERS, CallError
from guidenav.model.results import text_of
from guidenav.model.text import one_line
from guidenav.model.tools import Tool, writes
from guidenav.sources.access.credentials import Secrets
from guidenav.sources.replies.codes import (
    BAD_WORD,
    DENIAL,
    code_and_message,
    judged_by_code,
    worded,
)
from guidenav.sources.replies.envelope import MAX_DEPTH, find_list, id_of

_SUCCESS = vocabulary("ok success successful succeeded")
_ERROR = vocabulary("error err errcode errno errmsg errormessage fault exception failure failed")
_STATE = vocabulary("status stat state result code outcome type")
_MESSAGE = vocabulary("message msg detail reason description note information title text info")
_TRAPPINGS = (_SUCCESS | _ERROR | _STATE | _MESSAGE) | vocabulary(
    "is has id request trace correlation log timestamp time path url uri documentation doc help "
    "more link warning meta metadata response needed provided version api jsonrpc object kind "
    "instance retry after http number hint extension count total summary"
)
_HEADS = _STATE | vocabulary("meta response resp header head base")
"""An object with such a name speaks for the reply that holds it."""
_PASSED_OVER = vocabulary("locked notfound missing rejected refused denied invalid unknown")
"""A batch may list under such a name the ids that it was sent and did nothing with."""
_LOOKING = vocabulary("get list search find read fetch show describe query")
_FAILED_STATE = re.compile(r"\b(error|fail|den[iy]|declin|reject|refus|undeliver)")
_ERROR_TEXT = re.compile(
    r"\W*(\w*(error|exception)( [\w ]{1,40})?:|(failed|unable) to |an error occurred)", re.I
)
_NONE_FOUND = re.compile(r"^no |\b(found|find)\b")
_THROTTLED = re.compile(r"\b(rate ?limit|throttled|too many requests|over query limit)")


def check_result(value: Json, tool: Tool, secrets: Secrets, args: Mapping[str, Json] = {}) -> str:
    """Raises `CallError` where the reply is no result. Gives a list's flaw, or ""."""
    said = ""
    is_write = writes(tool.effect)
    # `status: rejected` may only repeat what was asked for.
    sent = {leaf for leaf in scalars(dict(args)) if isinstance(leaf, str)}
    is_applied = tool.call.overwrites and _shows(value, args)
    if isinstance(value, dict):
        value = {k: v for k, v in value.items() if not (isinstance(v, str) and v in sent)}
    if isinstance(value, str):
        is_short = len(value) <= MAX_ERROR_CHARACTERS
        verdict = "failed" if is_short and _ERROR_TEXT.match(value) else ""
    elif isinstance(value, list):
        verdict = "partly" if is_write and any(map(_is_refused_item, value)) else ""
    else:
        verdict = _verdict(value, tool) if isinstance(value, dict) else ""
    if is_write and not (verdict or is_applied or _seems_to_look(tool)):
        refusals = list(_refusals(value, sent, worded(f"{tool.call.signature} {tool.label}")))
        verdict, value = ("partly", refusals) if refusals else ("", value)
    if verdict:
        said = one_line(secrets.scrub(text_of(_telling(value))))[:MAX_ERROR_CHARACTERS]
    if verdict == "failed" or (verdict and is_write):
        error = failed_reply(said, in_doubt=verdict != "failed")
        error.transient = error.throttled = verdict == "failed" and tells_rate_limit(said)
        raise error
    return f"The reply reports an error beside its rows: {said}" if verdict else ""


def failed_reply(said: str, *, in_doubt: bool) -> CallError:
    """Makes the error for a reply that refuses a call, or leaves a write's outcome unknown."""
    doubt = "does not show that the write was made in full"
    message = f"The reply {doubt if in_doubt else 'says that the call failed'}: {said}"
    return CallError("failed_reply", message, in_doubt=in_doubt)


def tells_rate_limit(said: str) -> bool:
    return bool(_THROTTLED.search(worded(said)))


def _verdict(reply: dict[str, Json], tool: Tool) -> str:
    """Says "failed", "partly" or ""."""
    declared = set(tool.envelope) or {
        column.name.partition(".")[0] for column in tool.output.columns
    }
    is_write, is_list = writes(tool.effect), bool(tool.output.items)
    has_id = id_of(reply) is not None and "jsonrpc" not in reply
    content = _content(reply)
    if any(_denies_success(name, held) for name, held in reply.items()):
        is_fact = not (is_write or is_list) and (has_id or len(content) > 1)
        return "" if is_fact else "failed"
    if not any(_tells_error(name, held) for name, held in reply.items()):
        if not has_id and (coded := _coded(reply)):
            if is_write or is_list or find_list(reply):
                if coded == "bad" or not content:
                    return "failed" if coded == "bad" and not content else "partly"
            elif coded == "bad" and not content and not reply.keys() <= declared:
                return "failed"
        is_bad = not (content or has_id) and _is_complaint(reply, declared, is_list)
        return "" if not is_bad else "partly" if is_write else "failed"
    if has_id and not is_list:
        return ""
    if content:
        return "partly" if is_write or is_list or (not declared and find_list(reply)) else ""
    if is_write or is_list or not reply.keys() <= declared:
        return "failed"
    # A read that is declared to give only a status and a message, such as a job's, has given them.
    return "" if "status" in reply or "state" in reply else "failed"


def _coded(reply: dict[str, Json]) -> str:
    """Judges the code and message of the reply, or of a header within it."""
    heads = (
        _coded(held)
        for name, held in reply.items()
        if isinstance(held, dict) and _HEADS.issuperset(singulars(name)) and id_of(held) is None
    )
    return judged_by_code(reply) or next(filter(None, heads), "")


def _refusals(value: Json, sent: set[str], action: str, depth: int = 0) -> Iterator[Json]:
    """Gives what each object in a write's reply says of a failure. `action` names the write.

    The records within a record, or in a list deep in the reply, were not what was written.
    """
    if isinstance(value, list):
        for item in value:
            if depth < MAX_DEPTH or id_of(item) is None:
                yield from _refusals(item, sent, action, depth)
    elif isinstance(value, dict) and depth <= MAX_DEPTH:
        own = {k: v for k, v in value.items() if not (isinstance(v, str) and v in sent)}
        is_record = id_of(value) is not None
        if told := {k: v for k, v in own.items() if _tells_refusal(k, v, action, sent)}:
            yield told
        elif not is_record and judged_by_code(own) == "bad":
            yield {name: own[name] for name in code_and_message(own) or ()}
        for name, held in own.items():
            if not is_record or _HEADS.issuperset(singulars(name)):
                is_deep_list = depth and isinstance(held, list)
                yield from _refusals(held, sent, action, MAX_DEPTH if is_deep_list else depth + 1)


def _tells_refusal(name: str, value: Json, action: str, sent: set[str]) -> bool:
    """A record's `code` of 450 is no failure, nor is `rejected` after a call to reject it."""
    words, plain = set(singulars(name)), "".join(name_words(name)).removesuffix("ids")
    if isinstance(value, list) and plain in _PASSED_OVER and plain[:4] not in action:
        return any(isinstance(each, str) and each in sent for each in value)
    if words & _ERROR:
        return _tells_error(name, value)
    if words and words <= {"status", "state", "result", "outcome"} and len(worded(value)) < 40:
        state = _FAILED_STATE.search(worded(value))
        return bool(state and state[1][:3] not in action and not DENIAL.search(worded(value)))
    return _denies_success(name, value)


def _seems_to_look(tool: Tool) -> bool:
    """Whether a call that is sent as a write, for want of a promise, is named as a read."""
    return tool.call.may_only_read or not _LOOKING.isdisjoint(name_words(tool.call.signature)[:1])


def _shows(reply: Json, args: Mapping[str, Json]) -> bool:
    """Whether a record has the values that were sent, beyond its id, as a renamed job has."""
    if not isinstance(reply, dict):
        return False
    names = [name for name in args if name in reply and args[name] != id_of(reply)]
    return bool(names) and all(reply[name] == args[name] for name in names)


def _is_complaint(reply: dict[str, Json], declared: set[str], is_list: bool) -> bool:
    """Whether a reply has nothing but a message, where something else was due."""
    texts = [
        worded(held)
        for name, held in reply.items()
        if isinstance(held, str) and held and _MESSAGE.intersection(singulars(name))
    ]
    if any(map(DENIAL.search, texts)) or any(reply.get(name) is True for name in _SUCCESS):
        return False
    if any(isinstance(held, list) for held in reply.values()):  # it may only say that it is empty
        return any(BAD_WORD.search(text) and not _NONE_FOUND.search(text) for text in texts)
    is_undeclared = bool(declared) and declared.isdisjoint(reply)
    is_bad = any(map(BAD_WORD.search, texts)) and not (declared and reply.keys() <= declared)
    return is_bad or bool(texts and is_list and is_undeclared)


def _content(holder: dict[str, Json]) -> list[str]:
    """Names the fields that hold something that an error would not."""
    coded = code_and_message(holder) or ()
    return [name for name, held in holder.items() if name not in coded and _is_content(name, held)]


def _is_content(name: str, value: Json) -> bool:
    """Whether a field holds something that an error would not."""
    if _says_nothing(value):
        return False
    words = singulars(name)
    if _ERROR.intersection(words) and not isinstance(value, int):
        return False
    is_head = isinstance(value, dict) and _HEADS.issuperset(words) and code_and_message(value)
    if is_head or (isinstance(value, dict) and words in (("result",), ("response",), ("data",))):
        return id_of(value) is not None or bool(_content(value))
    if isinstance(value, list) and words[-1:] != ("warning",):
        return any(isinstance(held, dict) for held in value) or not _TRAPPINGS.issuperset(words)
    return not _TRAPPINGS.issuperset(words)


def _says_nothing(value: Json) -> bool:
    return all(map(_says_nothing, value.values())) if isinstance(value, dict) else not value


def _denies_success(name: str, value: Json) -> bool:
    words = set(name_words(name)) - {"is", "was"}
    return len(words) == 1 and words <= _SUCCESS and value in (False, "false")


def _tells_error(name: str, value: Json, *, nested: bool = False) -> bool:
    words = set(singulars(name)) - {"is", "has"}
    if words & _ERROR and words <= _TRAPPINGS - {"url", "uri", "path", "link"}:
        if isinstance(value, dict) and value.get("code") in (0, "0", "ok", "OK"):
            return False
        is_calm = isinstance(value, str) and worded(value) in ("0", "ok", "none", "false", "null")
        return not (_says_nothing(value) or is_calm or value == 200 or DENIAL.search(worded(value)))
    if isinstance(value, dict) and not nested and words <= _STATE | {"meta", "response"}:
        fields = () if id_of(value) is not None else value.items()
        return any(_denies_success(*f) or _tells_error(*f, nested=True) for f in fields)
    if not (words & _STATE and words <= _STATE | {"http", "response"}):
        return False
    if str(value).isdecimal():
        return len(str(value)) == 3 and str(value)[0] in "45"
    return isinstance(value, str) and len(value) < 40 and bool(BAD_WORD.search(worded(value)))


def _is_refused_item(item: Json) -> bool:
    """One outcome among those of a batch."""
    if not isinstance(item, dict):
        return False
    is_outcome = not any(_is_content(*field) for field in item.items())
    return is_outcome and any(_denies_success(*f) or _tells_error(*f) for f in item.items())


def _telling(value: Json) -> Json:
    """Leaves out the rows, which may be private, and would push the error out of sight."""
    if isinstance(value, dict):
        content = _content(value)
        return {name: held for name, held in value.items() if name not in content}
    return [*filter(_is_refused_item, as_list(value))] or value
