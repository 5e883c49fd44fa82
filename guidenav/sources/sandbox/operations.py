"""Says what each tool does to which kind of record, from its address, its types and its name.

An address such as `/issues/{n}/labels` tells most: the records that it passes through, the list
that it ends in, and whether it goes on to one member. A procedure such as `chat.postMessage` or
`create_note` has only its verb and its noun. Both come down to the same `PlayedTool`.

A tool deletes a record only where it plainly addresses the record itself. `DELETE /starred/{repo}`
takes a repository out of one list, and leaves it in the others.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Literal

from guidenav.language.words import Words, is_plural, name_words, singulars, vocabulary
from guidenav.model.data import replace
from guidenav.model.paths import EACH
from guidenav.model.tools import Tool, writes
from guidenav.model.types import Field
from guidenav.sources.inference.keys import IDS, parts_of
from guidenav.sources.inference.roles import CHANGING, DESTROYING, READING
from guidenav.sources.kit.locations import PARAMETER
from guidenav.sources.replies.envelope import CONTAINERS
from guidenav.sources.sandbox.compiling import add_schema
from guidenav.sources.sandbox.forms import Steps, ValueForm, item_steps
from guidenav.sources.sandbox.improvising import add_fields, schema_of_shape
from guidenav.sources.sandbox.kinds import RecordKind, RecordKinds, plain_name, record_steps
from guidenav.sources.sandbox.records import is_owned_by

Verb = Literal["read", "create", "edit", "delete", "attach", "detach"]

_CREATING = vocabulary(
    "create add new post send make insert register schedule book upload submit write save place"
)
_LISTING = vocabulary("list search find query browse all history")
_VERBS = READING | CHANGING | _CREATING | _LISTING | {"reopen", "complete", "patch", "put"}
_ONLY_VERBS = vocabulary("get list find search fetch create add set delete remove send")
"""Another verb before a plural is as likely part of a noun, as in `test_clocks`."""
_FILLER = vocabulary("a an the by for of to from in my all api tool detail one")
_OWN_KEYS = (*IDS, "ts", "key", "name")
"""An untyped record is addressed by the first of these that it has."""
_EXTENSION = re.compile(r"\.(json|xml|\{\w+\})$")
_BLANK = "{}"


@dataclass
class PlayedTool:
    tool: Tool
    verb: Verb
    kind: RecordKind
    """The kind that it lists, gets or writes."""
    addresses: list[tuple[RecordKind, dict[str, Field]]]
    """The records that its inputs may name, outermost first, each with the input for each key."""
    word: str = ""
    """What its address ends in, or else its verb: the name of a list, or of an action."""
    names_one: bool = False
    """The last of its addresses is the record itself, and not the holder of a list."""
    ends_in_key: bool = False
    """Its address ends in that record, and so `word` is no action."""
    returns: RecordKind | None = None
    """The kind that it answers with, where that is not the one that it writes."""
    reply: int = 0
    way: Steps = ()
    """The way to the record in the reply, or to each record of its list."""
    others: list[tuple[Steps, RecordKind]] = field(default_factory=list)
    """The further lists of the reply."""
    is_invented: bool = False
    """Nothing describes its reply, so even the names of the fields are made up."""


class OperationReader:
    def __init__(self, tools: list[Tool], kinds: RecordKinds) -> None:
        self._kinds, self._blueprint, self._tools = kinds, kinds.blueprint, tools
        self._made: dict[str, PlayedTool] = {}
        self._at: dict[Steps, list[Tool]] = defaultdict(list)
        """The tools at each collection's address, and at those of its members."""
        self._nouns: dict[Words, RecordKind] = {}
        for tool in tools:
            if segments := _segments(tool):
                self._at[_collection(segments)].append(tool)
        for tool in tools:
            is_unrecognized = tool.output.products and not self._subject(tool)
            if is_unrecognized and _segments(tool) and _only_reads(tool):
                self._note_unrecognized(tool)
        procedures = [tool for tool in tools if not _segments(tool)]
        for tool in sorted(procedures, key=lambda tool: not tool.output.products):
            if _only_reads(tool):
                self._learn_noun(tool)

    def of(self, tool: Tool) -> PlayedTool:
        if tool.id not in self._made:
            made = self._at_address(tool) if _segments(tool) else self._procedure(tool)
            self._place_reply(made)
            self._made[tool.id] = made
        return self._made[tool.id]

    # Tools that have addresses.

    def _note_unrecognized(self, tool: Tool) -> None:
        """A reply that is not recognized as its collection's kind still shows that kind's links."""
        kind = self._at_address(tool).kind
        if not any(tool is other for other, _ in kind.places):
            kind.places.append((tool, self._stated_way(tool)))

    def _at_address(self, tool: Tool) -> PlayedTool:
        segments = _segments(tool)
        collection = _collection(segments)
        word, ends_in_key = "".join(collection[-1:]), segments[-1] == _BLANK
        addresses = self._addresses(tool)
        named = [kind for kind, _ in addresses]
        own = self._subject(tool)
        if ends_in_key and named and own not in named:
            # `/statuses/{sha}` is the list of a commit's statuses.
            alike = (t for t in self._at[collection] if _segments(t) == segments and _only_reads(t))
            if any(map(self._lists, alike)):
                ends_in_key, own = False, own or self._untyped_at(segments, named[-1])
        if ends_in_key and named and (not own or own is named[-1] or not _only_reads(tool)):
            kind = named[-1]
        else:
            kind = own or self._kind_at(collection, named)
        names_one = bool(named) and kind is named[-1] and (ends_in_key or not self._lists(tool))
        made = PlayedTool(tool, "read", kind, addresses, word, names_one, ends_in_key)
        if _only_reads(tool):
            return made
        siblings = self._at[collection]
        is_listed = any(self._lists(t) for t in siblings if _only_reads(t))
        says_delete = not DESTROYING.isdisjoint(name_words(word)[:1])
        if ends_in_key:
            is_home = self._is_home(made, siblings)
            made.verb = "delete" if tool.call.deletes else "edit"
            if not is_home and (tool.call.deletes or is_listed):
                made.verb = "detach" if tool.call.deletes else "attach"
        elif says_delete and named and len(name_words(word)) == 1 and segments[-2] == _BLANK:
            made.verb, made.kind, made.names_one = "delete", named[-1], True
        elif tool.call.deletes:
            made.verb = "detach"
        elif (is_listed or (word, EACH) in kind.references) and self._names_members(made):
            made.verb = "attach"
        elif tool.call.overwrites and (kind in named or not is_listed):
            made.verb = "edit"
        elif kind in named:
            is_copy = is_listed and _label_verb(tool) == "create"
            made.verb, made.names_one = ("create", False) if is_copy else ("edit", names_one)
        else:
            made.verb = "create" if is_listed or kind.keys else "edit"
            if is_listed:  # its reply may be any of several kinds, and its list holds one
                made.kind = (
                    self._kind_at(collection, named) if own and collection == segments else kind
                )
        return made

    def _kind_at(self, collection: Steps, named: list[RecordKind]) -> RecordKind:
        """Finds the kind of a collection for a tool whose own reply does not tell it."""
        siblings = self._at[collection]
        members = (self._addresses(t)[-1:] for t in siblings if _segments(t)[-1] == _BLANK)
        lists = (self._subject(t) for t in siblings if _only_reads(t))
        made = (self._subject(t) for t in siblings if self._subject(t) not in named)
        if found := next(filter(None, [*lists, *(k for m in members for k, _ in m), *made]), None):
            return found
        return self._untyped_at(collection, named[-1] if named else None)

    def _untyped_at(self, collection: Steps, parent: RecordKind | None) -> RecordKind:
        """`collection` may end in the key of the record whose list it is."""
        bare = _collection(collection)
        kind = self._kinds.untyped("/".join(collection), singulars("".join(bare[-1:])), parent)
        if not kind.places:
            kind.places = [(tool, self._stated_way(tool)) for tool in self._at.get(bare, ())]
        return kind

    def _is_home(self, made: PlayedTool, siblings: list[Tool]) -> bool:
        """Whether an address is the record's own, and not its place in some other list."""
        kind = made.kind
        holders = [k for k, _ in made.addresses[:-1] if k not in kind.ancestors]
        if not all(is_owned_by(kind, holder) for holder in holders) and kind.places:
            home = (tool for tool, _ in kind.places if _segments(tool)[-1:] == (_BLANK,))
            if any(len(self._addresses(tool)) < len(made.addresses) for tool in home):
                return False
        own = [t for t, _ in kind.places if _only_reads(t) and _segments(t)[-1:] == (_BLANK,)]
        own = [t for t in own if [known for known, _ in self._addresses(t)][-1:] == [kind]]
        is_called_so = singulars(made.word)[-1:] == kind.noun[-1:]
        return not own or is_called_so or any(tool is other for tool in own for other in siblings)

    def _names_members(self, made: PlayedTool) -> bool:
        """Whether a write to a list is given records that exist, and not a new one's fields."""
        given = (f for f in made.tool.inputs if f.content or not f.required or f.many)
        return any(
            (f.type == made.kind.name and (f.many or self._lists(made.tool)))
            or (
                plain_name(f.name) == plain_name(made.word)
                and (f.many or any(form.many for form in f.forms))
                and not f.members
            )
            for f in given
        )

    # Procedures.

    def _learn_noun(self, tool: Tool) -> None:
        """`conversations.list` returns channels, so `conversations.archive` archives one."""
        noun, kind = _noun(tool), self._subject(tool)
        if kind:
            self._nouns.setdefault(kind.noun, kind)
            self._nouns.setdefault(noun, kind)
            return
        way = self._stated_way(tool)
        if EACH not in way and not _sounds_like_list(tool):
            self._learn_key(tool, noun[-1:], way)
            return
        if EACH in way and self._described(tool) and not self._holds_records(tool, way):
            return
        listed = singulars("".join(way[-2:-1]))
        noun = listed if listed and not CONTAINERS.issuperset(listed) else noun
        holders = (self._kinds.typed(f.type) for f in tool.inputs if f.key and not f.many)
        kind = self._called(noun) or self._untyped(noun, next(filter(None, holders), None))
        kind.places.append((tool, way))
        self._nouns.setdefault(noun, kind)
        self._nouns.setdefault((tool.id,), kind)

    def _learn_key(self, tool: Tool, noun: Words, way: Steps) -> None:
        """`read_file(path)` and `write_file(path, content)` show that a path names a file."""
        needed = [given.name for given in tool.inputs if given.required and not given.type]
        if len(needed) != 1 or self._kinds.called(noun):
            return
        writers = (
            other for other in self._tools if other.input(needed[0]) and writes(other.effect)
        )
        if any(not _only_reads(other) and _noun(other)[-1:] == noun for other in writers):
            kind = self._nouns[tool.id,] = self._nouns.setdefault(noun, self._untyped(noun, None))
            kind.keys = kind.keys or (needed[0],)
            kind.places.append((tool, way))

    def _procedure(self, tool: Tool) -> PlayedTool:
        verb, noun = _verb(tool), _noun(tool)
        known = self._subject(tool) or self._nouns.get((tool.id,))
        last_part = singulars(tool.source_name.rpartition(".")[2])
        for words in (last_part, noun, singulars(tool.label)[:4] * writes(tool.effect)):
            known = known or self._first_noun(words)
        is_other_reply = _only_reads(tool) and self._lists(tool) and not self._subject(tool)
        if is_other_reply and (tool.id,) not in self._nouns:
            known = None
        kind = known or self._untyped((*noun, "of", tool.id) if _only_reads(tool) else noun, None)
        if not known:
            kind.noun = noun or kind.noun
        if not kind.keys and known:
            keys = (key for key in _OWN_KEYS if key in kind.properties)
            kind.keys = (next(keys, "id"),)
        addresses = self._addresses(tool, kind)
        names_one = bool(addresses) and addresses[-1][0] is kind
        made = PlayedTool(tool, "read", kind, addresses, verb, names_one)
        if _only_reads(tool):
            made.word = "_".join(noun)
            return made
        holders = [k for k, _ in addresses if k is not kind and k not in kind.ancestors]
        is_shared = names_one and not all(is_owned_by(kind, holder) for holder in holders)
        # `remove_issue_label` and `add_observations` change a record, and neither end nor make one.
        own_noun = [w for w in last_part if w in noun][-1:]
        is_other_noun = any(word not in (*kind.noun, *IDS) for word in own_noun)
        is_about_part = known and is_other_noun and self._called((*own_noun,)) is not kind
        if is_about_part and (names_one or verb in ("add", *DESTROYING)):
            made.verb = "edit"
        elif verb in DESTROYING:
            made.verb = "detach" if is_shared else "delete"
        elif verb in _CREATING and not (names_one and verb not in ("create", "new", "insert")):
            made.verb, made.names_one = "create", False
            made.addresses = addresses[: len(addresses) - names_one]
        else:
            made.verb = "edit"
        return made

    def _called(self, noun: Words) -> RecordKind | None:
        return self._nouns.get(noun) or next(iter(self._kinds.called(noun)), None)

    def _first_noun(self, words: Words) -> RecordKind | None:
        runs = (words[at : at + size] for at in range(len(words)) for size in (3, 2, 1))
        return next(filter(None, map(self._called, runs)), None)

    def _untyped(self, noun: Words, parent: RecordKind | None) -> RecordKind:
        return self._kinds.untyped(" ".join(noun), noun, parent)

    # What both have.

    def _subject(self, tool: Tool) -> RecordKind | None:
        return self._kinds.typed(found.type) if (found := tool.output.subject()) else None

    def _addresses(
        self, tool: Tool, target: RecordKind | None = None
    ) -> list[tuple[RecordKind, dict[str, Field]]]:
        """`target` is the kind that a procedure is about. Any input with its key names a record."""
        found: list[tuple[RecordKind, dict[str, Field]]] = []

        def add(kind: RecordKind, key: str, given: Field) -> None:
            same = next((keys for k, keys in found if k is kind and key not in keys), None)
            if same is None:
                found.append((kind, same := {}))
            same[key] = given

        route = tool.call.route.partition("?")[0]
        for parameter in PARAMETER.finditer(route):
            given = tool.input(parameter[1]) or Field(parameter[1])
            if (kind := self._kinds.typed(given.type)) and given.key:
                add(kind, given.key, given)
            elif not given.choices and not route[: parameter.start()].endswith("."):
                before = _split(route[: parameter.start()])
                kind = self._untyped_at(before, found[-1][0] if found else None)
                kind.keys = kind.keys or (given.name,)
                add(kind, kind.keys[0], given)
        related = [target, *target.ancestors] if target else []
        for given in (f for f in tool.inputs if f"{{{f.name}}}" not in route):
            kind = self._kinds.typed(given.type) if given.key else None
            is_needed = given.required and not (given.content or given.many)
            is_new = not any(known is kind for known, _ in found[:-1])
            if kind and is_new and (kind in related or (is_needed and not tool.call.deletes)):
                add(kind, given.key, given)
            elif target and not kind and (key := target.key_named(given.name)):
                is_id = parts_of(given.name)[1] in IDS or key == "ts"
                if (is_id or given.required) and not any(k is target for k, _ in found):
                    add(target, key, given)
        if target:
            found.sort(key=lambda address: (address[0] is target, len(address[0].ancestors)))
        return found

    def _described(self, tool: Tool) -> int | None:
        """Gives the form that the document states, if it has room for the tool's shape."""
        reply = self._blueprint.replies.get(tool.source_name)
        if reply is None or not tool.output.columns:
            return reply
        is_void = self._blueprint.forms[reply].type in ("null", "")
        fits = self._blueprint.at(reply, item_steps(tool.output.items)) is not None
        return reply if fits and (self._blueprint.forms[reply].variants or not is_void) else None

    def _stated_way(self, tool: Tool) -> Steps:
        shape, reply = tool.output, self._described(tool)
        if shape.columns or (shape.products and reply is None):
            if subject := shape.subject():
                return record_steps(subject)
            wrappers = {column.name.partition(".")[0] for column in shape.columns}
            is_wrapped = len(wrappers) == 1 and all("." in c.name for c in shape.columns)
            return item_steps(shape.items) or (tuple(wrappers) if is_wrapped else ())
        if reply is None:
            return item_steps(shape.items)
        form = self._blueprint.forms[self._blueprint.choose(reply)]
        ways = [(EACH,), *((name, EACH) for name in form.properties if "id" not in form.properties)]
        return next((way for way in ways if self._holds_records(tool, way)), ())

    def _holds_records(self, tool: Tool, way: Steps) -> bool:
        reply = self._described(tool)
        return reply is not None and self._blueprint.is_record(self._blueprint.at(reply, way))

    def _lists(self, tool: Tool) -> bool:
        if self._described(tool) is None and not tool.output.columns:
            return bool(tool.output.items) or (_only_reads(tool) and _sounds_like_list(tool))
        return EACH in self._stated_way(tool)

    def _place_reply(self, made: PlayedTool) -> None:
        tool, blueprint = made.tool, self._blueprint
        reply, made.way = self._described(tool), self._stated_way(tool)
        if reply is None and tool.output.columns:
            reply = add_schema(blueprint, schema_of_shape(tool.output))
        elif reply is None:
            made.is_invented = made.verb == "read" and not made.kind.forms
            made.way = made.way or (EACH,) * self._lists(tool)
            reply = next(iter(made.kind.forms), None) or self._invented(made.kind, tool)
            for step in reversed(made.way):
                held = ValueForm("array", items=reply)
                reply = blueprint.add(
                    held if step == EACH else ValueForm("object", properties={step: reply})
                )
        made.reply = reply
        own = self._subject(tool)
        made.returns = None if own is made.kind or made.verb == "create" else own
        form = blueprint.forms[blueprint.choose(reply, lambda option: option.properties)]
        if not made.way and not self._subject(tool):
            alike = (n for n in form.properties if singulars(n) == made.kind.noun)
            made.way = next(((n,) for n in alike if blueprint.is_record(form.properties[n])), ())
        if blueprint.at(reply, made.way) is None:
            made.way = ()
        for product in (p for p in tool.output.products if not p.mentioned and p.items):
            way, kind = record_steps(product), self._kinds.typed(product.type)
            is_apart = way.count(EACH) == 1 and way[: len(made.way)] != made.way
            if kind and is_apart and product.items != tool.output.items:
                made.others.append((way, kind))
        taken = {way[0] for way in (made.way, *(way for way, _ in made.others)) if way}
        for name in form.properties if EACH in made.way and not _segments(tool) else ():
            is_content = name not in taken and is_plural(name) and "error" not in singulars(name)
            if is_content and blueprint.is_record(blueprint.at(reply, (name, EACH))):
                noun = singulars(name)
                made.others.append(((name, EACH), self._called(noun) or self._untyped(noun, None)))

    def _invented(self, kind: RecordKind, tool: Tool) -> int:
        """A record that nothing describes has its keys, and whatever its writes may be given."""
        makers = [
            other
            for other in self._tools
            if writes(other.effect) and not _only_reads(other) and self._is_about(other, kind)
        ]
        keys = (
            replace(kind.key_input(key) or Field(key), name=key, many=False) for key in kind.keys
        )
        fields = [*keys, *(f for maker in makers or [tool] for f in maker.inputs)]
        fields = [f for f in fields if not f.sensitive and f.kind not in ("file", "query")]
        fields = [f for f in fields if f.name in kind.keys or not kind.key_named(f.name)]
        if not (makers or kind.keys or self._lists(tool)):
            fields.append(Field("summary"))
        elif not any(singulars(f.name)[-1:] in (("name",), ("title",), ("text",)) for f in fields):
            fields.append(Field("name"))
        fields += [Field("created_at", "datetime")] * bool(kind.keys)
        return add_schema(self._blueprint, add_fields({}, fields))

    def _is_about(self, tool: Tool, kind: RecordKind) -> bool:
        if segments := _segments(tool):
            return singulars("".join(_collection(segments)[-1:]))[-1:] == kind.noun[-1:]
        return (self._subject(tool) or self._first_noun(_noun(tool))) is kind


def _split(route: str) -> Steps:
    parts = filter(None, re.split(r"[/:]", _EXTENSION.sub("", route)))
    return tuple(_BLANK if "{" in part else part for part in parts)


def _segments(tool: Tool) -> Steps:
    """Gives the parts of a tool's address, or none where it is a procedure."""
    route = tool.call.route.partition("?")[0]
    segments = _split(route)
    words = name_words("".join(segments[-1:]))
    is_dotted = "." in "".join(segments[-1:]) and len(segments) == 1
    verbs = _ONLY_VERBS if is_plural("".join(segments[-1:])) else _VERBS
    is_named = len(words) > 1 and words[0] in verbs
    is_procedure = "#" in tool.source_name or ("{" not in route and (is_dotted or is_named))
    return () if is_procedure else segments


def _collection(segments: Steps) -> Steps:
    while segments[-1:] == (_BLANK,):
        segments = segments[:-1]
    return segments


def _name(tool: Tool) -> Words:
    return singulars(re.split(r"[/=]", tool.source_name)[-1].rpartition(".")[2]) + singulars(
        re.split(r"[/=]", tool.source_name)[-1].rpartition(".")[0].rpartition(".")[2]
    )


def _verb(tool: Tool) -> str:
    words = _name(tool)
    return next((word for word in words if word in _VERBS), "".join(words[:1]))


def _label_verb(tool: Tool) -> str:
    return "".join(singulars(tool.label)[:1])


def _noun(tool: Tool) -> Words:
    words = _name(tool)
    words = words[: words.index("by")] if "by" in words else words
    verb = _verb(tool)
    return tuple(w for w in words if w not in _FILLER and not (w == verb and w in _VERBS)) or words


def _only_reads(tool: Tool) -> bool:
    """A procedure that is sent as a write, for want of a promise, is taken at its name's word."""
    if not writes(tool.effect) or tool.call.may_only_read:
        return True
    if tool.output.items and tool.call.signature.startswith("GET "):  # such as `GET /triggers`
        return True
    return not _segments(tool) and _verb(tool) in (READING | _LISTING) - {"test", "verify"}


def _sounds_like_list(tool: Tool) -> bool:
    if segments := _segments(tool):
        return segments[-1] != _BLANK and is_plural(segments[-1])
    return _verb(tool) in _LISTING or is_plural(tool.source_name)
