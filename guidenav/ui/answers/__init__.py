"""How a result is shown to a person, on a terminal or on a page. No value is changed here.

A `ResultView` orders, names, sorts and narrows a table for the TUI, line mode and the page alike.
"""
