"""Bearer tokens that no variable holds: those of an OAuth login, and those that a program prints.

Signing in is apart from calling. A call only reads the stored login and renews it (`bearer`), and
never waits for a person: without a login it fails at once. Signing in finds the provider
(`discovery`), sends the user's browser there (`attempt`) and hears it come back (`listener`).

A `Source` that has a `token_supply` gets all this with no more code. A 401 fails the call, and the
account adds the command to the error and puts itself in `Trust.turned_away`. After such a turn,
`app/offers.py` shows a person the exit to sign in.
"""
