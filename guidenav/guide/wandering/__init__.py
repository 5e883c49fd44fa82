"""Being at a place: going there, the room that it makes, and what can be seen from it.

Wandering is a mode, so it is never stored. A move stores the way to each new step's place, from
which `route_sheet` draws a walk's route with no world open.
"""
