"""Asking for an input: what the goal suggests for it, and where else it could come from.

An API has no query to write, so its goals are drafted here. `suggestions` tries values for one
step, and keeps those by which the quest log gains. `chore_draft` chains them into one exit.
"""
