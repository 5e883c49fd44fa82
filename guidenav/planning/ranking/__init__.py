"""Scoring each tool against a goal, and against the steps taken so far.

Four small networks run over named features, none of which names an API. Once a goal,
`ClauseScores` runs `aim` (which tool does this clause ask for?) and `lookup` (which read supplies a
needed record, or will the navigator type it?). At each step, `WalkProgress` runs `served` (have the
steps done this clause?), and `next_steps` runs `step` (which tool comes next?), which sees the
`routes` to the ten likeliest tools. The same inputs give the same ranking.

The strongest features are cosines. A tool has two texts: its title, which is its label and its
path's other words, and its summary, which adds the tag, the first sentence and the inputs' names.
A goal is embedded whole, by clause, and after "first find:", which lands near its look-ups. A later
turn embeds nothing.

A search by POST, or an MCP tool with no annotations, is ranked as a look-up where its name says
that it only looks. A saved skill is offered where the goal matches the one that it was made for,
unless it excludes something that the goal does not. A clause that no tool is about gets no step.
"""
