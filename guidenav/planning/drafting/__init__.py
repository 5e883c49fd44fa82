"""The one drafter: from a goal to a selection over record sets, with an account of every word.

A goal is drafted in four stages, each in a module of its own.

1. `meanings` lists what each run of words could be: a record set, a field, a value in the data, a
   cue, a guess, or nothing known. `cuts` gives each cheap way through them as a sequence of parts.
2. `grammar` has the rules that fold neighbouring parts into tests,
   aggregates, ranks and groups. A part that no rule takes stays open.
3. `assembly` joins the sets that the parts name, and builds a selection that counts no row twice.
4. `drafter` compares the interpretations. Where the best stands alone and rests on no guess, it is
   the draft. Where others are as fair, they are put to the navigator as readings of one phrase.

Every stage makes its choices through `choices`, which is how the other interpretations are found.
"""
