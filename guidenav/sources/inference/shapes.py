"""What a reply holds: its list, its columns, and the records that it is or mentions.

`replies.places_in` finds where a reply keeps its records, under whatever envelope. Each record
there becomes products of two sorts. Its subject is the kind that it is. Its mentions are the kinds
that its properties refer to, by a key (`customer_id`) or by a nested record (`user`). A product
says where each key lies, and that is what lets one step's item fill the next step's inputs.

A mention is kept only if it identifies its record: by an id, or by keys whose parent is at hand.
A tool with no schema gets a guess from its words, marked with `GUESS`, until a real reply is seen.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from guidenav.language.words import Words, is_plural, name_words, singulars, vocabulary
from guidenav.model import paths
from guidenav.model.data import replace
from guidenav.model.types import Field, Product, Shape
from guidenav.sources.inference.json_schema.fields import columns_of, kind_of, label_of
from guidenav.sources.inference.json_schema.schemas import Schema
from guidenav.sources.inference.keys import IDS, key_path, parts_of, plain_key
from guidenav.sources.inference.mixed_lists import by_enum, by_form
from guidenav.sources.inference.recognition import Match, Recognizer
from guidenav.sources.inference.replies import ReplyPlace, places_in
from guidenav.sources.inference.resources import Resource, Resources, closest
from guidenav.sources.inference.sketch import Sketch
from guidenav.sources.kit.loaded import GUESS
from guidenav.sources.replies.envelope import CONTAINERS

MAX_VARIANTS = 3
"""How many forms of a union are read. Each is compared with all the others, so it is few."""
_LISTING = vocabulary("list search find query lookup browse")
_RETURNING = _LISTING | vocabulary("get create add new fetch retrieve open")
_PRINCIPALS = vocabulary("user author owner creator created_by")
_FILLER = _RETURNING | vocabulary("all detail info for api tool")


class Shapes:
    def __init__(self, resources: Resources, seen: Recognizer, sketches: list[Sketch]) -> None:
        replies = (places_in(sketch.output) for sketch in sketches if sketch.output)
        lists = Counter(place.path for places in replies for place in places[:1] if place.listed)
        self._usual_list = max(lists, key=lists.__getitem__, default=paths.ROOT)
        self._resources = resources
        self._seen = seen
        self._columns: dict[Schema, tuple[Field, ...]] = {}
        self._keyed: dict[tuple[Match, Schema], list[Product]] = {}

    def of(self, sketch: Sketch) -> Shape:
        places = places_in(sketch.output) if sketch.output else []
        if not places:
            return self._guessed(sketch)
        found = {
            place: self._products(place.schema, sketch, singulars(place.name), is_top=True)
            for place in places
        }
        main = next((place for place in places if found[place]), places[0])
        if main.schema not in self._columns:
            self._columns[main.schema] = columns_of(main.schema)
        columns = self._columns[main.schema]
        if not main.listed and main.path != paths.ROOT:
            prefix = ".".join(paths.steps_of(main.path))
            columns = tuple(replace(column, name=f"{prefix}.{column.name}") for column in columns)
        products = [_moved(product, place) for place in places for product in found[place]]
        return Shape(tuple(products), main.path if main.listed else "", columns)

    def _products(self, record: Schema, sketch: Sketch, name: Words, is_top: bool) -> list[Product]:
        """Lists what a record is, and then what it refers to."""
        forms = [form for form in record.variants if form.is_record][:MAX_VARIANTS] or [record]
        subjects: dict[Resource, list[Product]] = {}
        for form in dict.fromkeys([*forms, record]):
            match = self._seen.recognize(form, sketch, name, _topic(sketch) if is_top else ())
            if not match and is_top and not name:
                match = self._seen.recognize(form, sketch, name, _titled(sketch))
            if match and not (subjects and form is record):
                subjects.setdefault(match.resource, self._only(match, form, record, sketch, name))
        subject = next(iter(subjects), None)
        products = [product for found in subjects.values() for product in found]
        if not subject and is_top and forms[0].properties.keys().isdisjoint(IDS):
            products += self._wrapped(forms[0], sketch)
        products += [twin for product in products for twin in self._twins(product, sketch)]
        met = {product.type for product in products}
        mentions = [p for p in self._mentions(forms[0], sketch, subject) if p.type not in met]
        at_hand = [*sketch.scope, *(p.type for p in products + mentions if not p.items)]
        # An issue's number without its repository would lead to some other issue.
        return products + [
            mention
            for mention in mentions
            if self._resources.by_name[mention.type].is_within(at_hand)
            or not mention.keys.keys().isdisjoint(IDS)
        ]

    def _twins(self, product: Product, sketch: Sketch) -> Iterator[Product]:
        """A record that is also of another kind gives that kind's key too."""
        kind = self._resources.by_name[product.type]
        for other, why in kind.twins.items():
            at = product.keys.get(kind.identity[0])
            if at and not product.mentioned and other.name not in sketch.scope:
                keys = {other.identity[0]: at}
                yield replace(
                    product, type=other.name, keys=keys, mentioned=True, identifying=True, why=why
                )

    def _wrapped(self, record: Schema, sketch: Sketch) -> Iterator[Product]:
        """With no id of its own, `{added_at, track}` is a track, and `{invoice_id}` an invoice."""
        about = {*sketch.topic, *singulars(sketch.description)}
        for name, value in record.properties.items():
            noun, key_word = parts_of(name)
            is_content = self._resources.called(noun) or CONTAINERS.issuperset(noun)
            if value.is_record and is_content and "name" not in record.properties:
                inner = self._products(value, sketch, noun, is_top=False)
                if inner and not inner[0].mentioned:
                    place = ReplyPlace(value, paths.of(name), listed=False)
                    yield from (_moved(product, place) for product in inner)
            elif key_word in IDS or (key_word and about.issuperset(noun)):
                product = self._referred(name, value, sketch)
                if product and product.type not in sketch.scope:
                    yield replace(product, label=_label(record))

    def _mentions(
        self, record: Schema, sketch: Sketch, subject: Resource | None
    ) -> Iterator[Product]:
        """The records that one refers to, except those of the kinds that the call was given."""
        parents = self._resources.ancestors(subject) if subject else []
        # What an issue depends on is an issue too, and may be in another repository.
        lists_peers = subject and subject.name in sketch.scope and sketch.method == "GET"
        may_stray = lists_peers and not sketch.path.endswith("}")
        # Wiring takes the first mention of a kind, so `user` goes before `assignee`.
        for name in sorted(record.properties, key=lambda name: name not in _PRINCIPALS):
            value = record.properties[name]
            if subject and name in subject.identity and value.is_scalar:
                continue
            for product in self._held(name, value, sketch):
                aliases = self._resources.by_name[product.type].aliases
                is_parent = product.type in parents and parts_of(name)[0] in aliases
                is_parent = is_parent and not product.items
                if product.type not in sketch.scope or (is_parent and may_stray):
                    yield replace(product, mentioned=True, identifying=is_parent)

    def _held(self, name: str, value: Schema, sketch: Sketch) -> Iterator[Product]:
        if value.is_scalar:
            yield from filter(None, [self._referred(name, value, sketch)])
            return
        for place in places_in(value)[:1]:
            record = place.schema.form
            match = record.is_record and self._seen.recognize(record, sketch, singulars(name))
            if match:
                within = place._replace(path=paths.join(paths.of(name), place.path))
                identity = set(match.resource.identity)
                for product in self._only(match, record, place.schema, sketch, singulars(name)):
                    # Half an identity would be completed from some other record.
                    if not identity > product.keys.keys():
                        yield _moved(product, within)

    def _only(
        self, match: Match, form: Schema, record: Schema, sketch: Sketch, name: Words
    ) -> list[Product]:
        """The products of one form of a record, whose keys lead nowhere in its other kinds."""
        if form is record:
            test = by_enum(match.resource, record, self._seen)
        else:
            forms = (other for other in record.variants if other.is_record)
            found = {other: self._seen.recognize(other, sketch, name) for other in forms}
            kinds = {other: seen and seen.resource for other, seen in found.items()}
            test = by_form(match.resource, kinds | {form: match.resource}, record)
        return [
            replace(product, keys={key: paths.join(test, at) for key, at in product.keys.items()})
            for product in (self._keys(match, form) if test else ())
        ]

    def _referred(self, name: str, value: Schema, sketch: Sketch) -> Product | None:
        """The record of which a property such as `customer_id` is the key."""
        noun, key_word = parts_of(name)
        keys = {}
        for resource in self._resources.called(noun) if value.is_scalar else ():
            known = resource.parameters.get(singulars(name))
            key = known.key if known and known.kind == kind_of(value) else plain_key(key_word)
            if key in resource.keys and not value.choices:
                keys[resource] = key
        if not (found := closest(list(keys), sketch, noun)):
            return None
        path = paths.of(name)
        return Product(found.name, {keys[found]: path}, why=f'it has a property "{name}"')

    def _keys(self, match: Match, record: Schema) -> list[Product]:
        """Makes one product for the record's identity, and one for its other keys."""
        if (match, record) not in self._keyed:
            resource = match.resource
            held = {k: at for k in resource.keys if (at := key_path(k, record, resource.aliases))}
            identity = {key: held.pop(key) for key in resource.identity if key in held}
            self._keyed[match, record] = [
                Product(resource.name, keys, label=_label(record), why=match.why)
                for keys in (identity, held)
                if keys
            ]
        return self._keyed[match, record]

    def _guessed(self, sketch: Sketch) -> Shape:
        """With no schema, `list_invoices` is taken to list invoices until a reply says more."""
        for text in () if sketch.path else (sketch.name, sketch.title, sketch.description):
            words = name_words(text)[:8]
            if not _RETURNING.isdisjoint(words[:2]) and (kinds := self._kinds_in(words, sketch)):
                word, kind = next(iter(kinds.items()))
                listed = is_plural(word) or not _LISTING.isdisjoint(words)
                return _guess([kind], self._usual_list if listed else "", f'says "{text[:80]}"')
        last = sketch.path.rpartition("/")[2] if sketch.method == "GET" else ""
        if is_plural(last) and (kinds := self._kinds_in([last], sketch)):
            return _guess(kinds.values(), self._usual_list, f'its path ends in "{last}"')
        for given in sketch.inputs.values() if sketch.method == "GET" else ():
            if given.required and (kinds := self._kinds_in(map(str, given.choices), sketch)):
                return _guess(kinds.values(), self._usual_list, f'"{given.name}" may ask for it')
        return Shape()

    def _kinds_in(self, words: Iterable[str], sketch: Sketch) -> dict[str, Resource]:
        """The kinds that the words name, except those that the tool must be given."""
        given = {field.type for field in sketch.inputs.values() if field.required}
        kinds = {word: closest(self._resources.called(singulars(word)), sketch) for word in words}
        return {word: kind for word, kind in kinds.items() if kind and kind.name not in given}


def _guess(kinds: Iterable[Resource], items: str, evidence: str) -> Shape:
    products = [
        Product(
            kind.name,
            {key: paths.of(key) for key in kind.identity},
            items,
            why=f"{GUESS}, and {evidence}",
        )
        for kind in kinds
    ]
    return Shape(tuple(products), items)


def _topic(sketch: Sketch) -> Words:
    """What the tool's path or name says that it returns."""
    words = sketch.topic
    words = words[: words.index("by")] if "by" in words else words
    return tuple(word for word in words if word not in _FILLER)[-3:]


def _titled(sketch: Sketch) -> Words:
    """Reads the topic from a title such as "List containers", where the path does not tell."""
    verb, *rest = singulars(sketch.title) or [""]
    return tuple(rest) if verb in _RETURNING and len(rest) <= 2 else ()


def _label(record: Schema) -> str:
    return paths.of(name) if (name := label_of(record)) else ""


def _moved(product: Product, place: ReplyPlace) -> Product:
    """Rewrites a product's paths for a record that lies at this place in the reply."""
    if place.listed:
        items = paths.join(f"{place.path}[*]", product.items) if product.items else place.path
        return replace(product, items=items)
    if product.items:
        return replace(product, items=paths.join(place.path, product.items))
    keys = {key: paths.join(place.path, path) for key, path in product.keys.items()}
    label = product.label and paths.join(place.path, product.label)
    return replace(product, keys=keys, label=label)
