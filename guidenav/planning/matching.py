"""How well each tool answers a goal and each of its clauses."""

from collections.abc import Collection, Iterable

import numpy as np

from guidenav.model.words import split
from guidenav.planning.arrays import Features, Floats, floats, share
from guidenav.planning.cards import Part
from guidenav.planning.clauses import Clause
from guidenav.planning.goals import Goal
from guidenav.planning.index import Index
from guidenav.planning.lexicon import ONESELF, PLACES, PRONOUNS, intents_of, key
from guidenav.planning.names import Names


class Match:
    """Arrays run over a tool's parts, then the goal's words or clauses, then the tools."""

    def __init__(self, goal: Goal, index: Index) -> None:
        self.goal, self.index = goal, index
        meanings = index.meanings
        texts = list(dict.fromkeys([goal.text, *(clause.gist for clause in goal.clauses)]))
        coming = meanings.ahead(texts)
        self.words = list(dict.fromkeys(word for clause in goal.clauses for word in clause.words))
        self.vectors = meanings.vectors(self.words)
        self._to_words = meanings.to_words(self.vectors)
        self._near_title = meanings.nearest_in_titles(self._to_words)
        nouns = (goal.definite | goal.indefinite) - {clause.verb for clause in goal.clauses}
        self._likes = {
            word: index.likes(word, to_words, noun=word in nouns)
            for word, to_words in zip(self.words, self._to_words, strict=True)
        }
        self.weights = floats([self._weight(word) for word in self.words])
        self._in_part = np.zeros((len(Part), len(self.words), index.size), np.float32)
        """How like each word is to the likest in each part of each tool."""
        for place, word in enumerate(self.words):
            self._in_part[:, place] = self._hits([word])
        self.in_title = self._in_part[: Part.SCOPE].max(axis=0)
        self.anywhere = np.maximum(self.in_title, 0.7 * self._in_part[Part.SCOPE :].max(axis=0))
        self._beyond_title = (self._in_part[Part.DESCRIPTION :] - self.in_title).clip(0)
        self.overall = self._by_words(self.words)
        rows = [
            self._by_words(clause.words) | self._by_object(clause) | self._by_verb(clause)
            for clause in goal.clauses
        ]
        self.facts = self._fact_features()
        self.fit = self._fit()

        self._of_texts = dict(zip(texts, coming, strict=True))
        self.closeness = dict(
            zip(texts, meanings.closeness([*self._of_texts.values()]), strict=True)
        )
        self.overall |= self._by_meaning(self.words, goal.text)
        for row, clause in zip(rows, goal.clauses, strict=True):
            row |= self._by_meaning(clause.words, clause.gist)
        self.of_clauses = {name: floats([row[name] for row in rows]) for name in rows[0]}
        self.names = Names(goal, index)
        self.signs = self._signs()
        self.fit |= self._finding()
        self.in_head, self.in_outputs = self._in_part[[Part.HEAD, Part.OUTPUTS]]
        del self._in_part, self._beyond_title, self._near_title  # a third of a kept goal's memory

    def among(self, words: Collection[str]) -> Floats:
        """1 for those of the goal's words that are among these."""
        return floats([word in words for word in self.words])

    def relative(self, values: Floats) -> Floats:
        """Each tool's value as a share of the best that any tool but a skill has."""
        return share(values, self.index.traits.skills_last(values).max()).clip(max=1)

    def features(self) -> Features:
        """What the `aim` scorer sees, for each clause and tool."""
        return {
            **self.of_clauses,
            **{f"goal_{name}": values for name, values in self.overall.items()},
            **self.index.traits.tools,
            **self.fit,
            **self.signs,
        }

    def _weight(self, word: str) -> float:
        """How much the word can tell one tool from another."""
        terms, rarity = self.index.postings.terms, self.index.postings.rarity
        likes = {term: like for term, like in self._likes[word].items() if term in terms}
        least = 1e-5 * bool(self._likes[word])  # a word that only skills have still finds them
        nearest = max((0.7 * like * rarity[term] for term, like in likes.items()), default=least)
        weight = 0.15 + rarity[key(word)] if key(word) in likes else nearest
        return weight / 2 if word in self.goal.incidental else weight

    def _said(self, words: Iterable[str]) -> dict[str, float]:
        """The tools' terms that these words stand for, the likest last."""
        likes = [like for word in words for like in self._likes.get(word, {}).items()]
        return dict(sorted(dict(sorted(likes, key=_likeness)).items(), key=_likeness))

    def _hits(self, words: Iterable[str]) -> Floats:
        """The greatest likeness of any of these words to each part of each tool."""
        hits = np.zeros_like(self.index.postings.mass)
        for term, likeness in self._said(words).items():
            hits.ravel()[self.index.postings.places[term]] = likeness
        return hits

    def _by_words(self, words: Collection[str]) -> dict[str, Floats]:
        postings, mass = self.index.postings, self.index.postings.mass
        explained, exact = np.zeros((2, *mass.shape), np.float32)
        for term, likeness in self._said(words).items():
            np.add.at(
                explained.ravel(), postings.places[term], floats(likeness * postings.rarity[term])
            )
            if likeness == 1:
                np.add.at(exact.ravel(), postings.places[term], floats(postings.rarity[term]))

        def precision(part: Part) -> Floats:
            return share(explained[part], mass[part])

        def left(part: Part) -> Floats:
            return floats(np.log1p(np.abs(mass[part] - explained[part])))

        bm25 = np.einsum("pt,pt->t", exact, postings.bm25)
        weights = self.weights * self.among(words)
        description, inputs, outputs = share(weights, weights.sum()) @ self._beyond_title
        return {
            "bm25": self.relative(bm25),
            "label_precision": precision(Part.LABEL),
            "name_precision": precision(Part.NAME),
            "topic_precision": precision(Part.TOPIC),
            "scope_precision": precision(Part.SCOPE),
            "label_left": left(Part.LABEL),
            "name_left": left(Part.NAME),
            "inputs_said": np.log1p(explained[Part.INPUTS]),
            "outputs_said": np.log1p(exact[Part.OUTPUTS]),
            "title_recall": self.relative(weights @ self.in_title),
            "any_recall": self.relative(weights @ self.anywhere),
            "more_in_description": description,
            "more_in_inputs": inputs,
            "more_in_outputs": outputs,
        }

    def _by_meaning(self, words: Collection[str], text: str) -> dict[str, Floats]:
        meanings, traits, said = self.index.meanings, self.index.traits, self.among(words)
        in_titles = self.index.in_titles
        plain, distinct = self.closeness[text]
        title, summary = map(traits.skills_last, plain)
        kin = traits.topics.best_of_kin(traits.skills_last(distinct.mean(axis=0)))
        return {
            "title_closeness": title - title.max(),
            "title_peak": np.exp(15 * (title - title.max())),
            "summary_closeness": summary - summary.max(),
            "distinct_title": distinct[0],
            "distinct_summary": distinct[1],
            "kin_closeness": kin - kin.max(),
            "near_precision": in_titles(self._to_words[said > 0].max(axis=0, initial=0)),
            "near_recall": share(said, len(words)) @ self._near_title,
            "near_text": in_titles(meanings.to_words(self._of_texts[text])),
        }

    def _by_object(self, clause: Clause) -> dict[str, Floats]:
        """What the clause acts on, which is most likely its first noun."""
        goal, traits = self.goal, self.index.traits
        things = [word for word in clause.words if word != clause.verb]
        new, old = goal.indefinite.intersection(things), goal.definite.intersection(things)
        many = [word for word in things if word.endswith("s")]
        early = self.weights * floats([w in things and 0.5 ** things.index(w) for w in self.words])
        found = share(early, early.sum()) @ self._in_part
        nothing = np.zeros(self.index.size, np.float32)
        return {
            "says_a": nothing + bool(new),
            "says_the": nothing + bool(old),
            "says_it": nothing + bool(PRONOUNS.intersection(split(clause.text))),
            "object_in_head": found[Part.HEAD],
            "object_in_scope": found[Part.SCOPE],
            "object_in_inputs": found[Part.INPUTS],
            "object_in_outputs": found[Part.OUTPUTS],
            "makes_new": traits.intents["create"] * (self._hits(new)[Part.HEAD] > 0.5),
            "makes_old": traits.intents["create"] * (self._hits(old)[Part.HEAD] > 0.5),
            "lists_many": traits.tools["lists"] * (self._hits(many)[Part.HEAD] > 0.5),
        }

    def _by_verb(self, clause: Clause) -> dict[str, Floats]:
        does, tools = self.index.traits.intents, self.index.traits.tools
        verb, nothing = self.among([clause.verb]), np.zeros(self.index.size, np.float32)
        only_deletes = does["delete"] / sum(does.values())
        return {
            "no_verb": nothing + (not clause.intents),
            "to_create": nothing + ("create" in clause.intents),
            "reads": nothing + clause.reading,
            "same_intent": sum((does[intent] for intent in clause.intents), nothing).clip(max=1),
            "asks_of_write": tools["writes"] * clause.reading,
            "tells_to_read": does["read"] * (1 - clause.reading) * bool(clause.intents),
            "unasked_delete": only_deletes * ("delete" not in clause.intents),
            "unknown_verb_writes": tools["writes"] * bool(clause.verb and not clause.intents),
            "verb_in_title": verb @ self.in_title,
            "verb_near_title": verb @ self._near_title,
            "verb_in_head": verb @ self._in_part[Part.HEAD],
            "verb_in_inputs": verb @ self._in_part[Part.INPUTS],
        }

    def _signs(self) -> Features:
        """What sort of goal this is."""
        goal = self.goal
        strange = [word for word in self.words if key(word) not in self.index.postings.terms]
        return {
            **{f"has_{form}": goal.has(form) for form in ("id", "email", "slug")},
            "has_name": goal.has("name", "quoted"),
            "has_code": goal.has("code", "file"),
            "names": np.log1p(len(self.names.texts)),
            "most_personal": self.names.personal,
            "strange_words": np.log1p(len(strange)),
        }

    def _fact_features(self) -> dict[str, Floats]:
        """How the goal speaks of each fact's type: at all, as known, by name, or by its key."""
        goal, traits = self.goal, self.index.traits
        nouns, spoken = traits.nouns, traits.nouns.mean(self._said(self.words))

        def beside(*forms: str) -> Floats:
            return nouns.last({w: 1 for m in goal.mentions if m.form in forms for w in m.beside})

        by_key = beside("id", "number") + beside("ordinal") * traits.facts["numbered"]
        ids = (m.text for m in goal.mentions if m.form == "id" and "_" in m.text)
        for prefix in {text.partition("_")[0] for text in ids}:
            by_key += nouns.shortened_by(prefix)
        return {
            "spoken": spoken,
            "definite": spoken * nouns.last(self._said(goal.definite)),
            "by_name": spoken * beside("name", "quoted", "code", "file"),
            "new": nouns.last(self._said(goal.indefinite)),
            "by_key": by_key.clip(max=1),
        }

    def _fit(self) -> dict[str, Floats]:
        """Whether each tool's inputs are what the goal supplies."""
        goal, graph, traits = self.goal, self.index.graph, self.index.traits
        opaque, keyed = traits.facts["opaque"], traits.facts["keyed"]
        takes = np.zeros_like(self.index.postings.mass)
        for form in ("email", "amount"):
            takes.ravel()[self.index.postings.places.get(form, [])] += goal.has(form)
        return {
            "unspoken_ids": graph.required.gather(opaque * (1 - self.facts["spoken"])),
            "keys_given": graph.required.gather(self.facts["by_key"]),
            "subject_spoken": graph.subjects.gather(self.facts["spoken"] * keyed).clip(max=1),
            "needs_new": graph.required.gather(self.facts["new"] * keyed),
            "needs_definite": graph.required.gather(self.facts["definite"] * opaque),
            "subject_by_name": graph.subjects.gather(self.facts["by_name"] * keyed).clip(max=1),
            "topic_definite": self._hits(goal.definite)[Part.TOPIC],
            "takes_slug": graph.required.gather(traits.facts["two_keys"]) * goal.has("slug"),
            "takes_value": takes[Part.INPUTS],
            "own_and_mine": traits.tools["ones_own"] * bool(ONESELF.intersection(split(goal.text))),
        }

    def _finding(self) -> dict[str, Floats]:
        """Whether each tool finds records in the way that the goal points them out."""
        goal, names, tools = self.goal, self.names, self.index.traits.tools
        unknown = [
            word
            for word in self.words
            if not intents_of(word) and self.index.postings.terms.isdisjoint(self._likes[word])
        ]
        has_search_text = bool(goal.mentions or goal.incidental or names.texts or unknown)
        by_place = bool(PLACES.intersection(split(goal.text)))
        people = tools["lists_people"]
        return {
            "finds_name": tools["finds"] * goal.has("name", "quoted"),
            "near_name": tools["lists"] * names.closeness,
            "finds_someone": people * goal.names_someone,
            "lists_for_someone": people * (goal.has("email") or bool(names.texts)),
            "finds_personal": people * (names.personal - 0.25 * bool(names.texts)),
            "searches_blind": tools["must_search"] * (not has_search_text),
            "lists_by_place": tools["lists"] * (1 - tools["must_search"]) * by_place,
        }


def _likeness(like: tuple[str, float]) -> tuple[float, str]:
    return like[1], like[0]
