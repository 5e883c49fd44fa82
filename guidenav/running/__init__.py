"""The executor: the only code that performs a write.

`executor` has its promises. A skip is a result (`control/skipping`), and a list that contradicts
its filter is none (`ignored_filters`). Reads expire (`keeping/freshness`), except those that a
write has gone by. An approval that is given in advance holds only while `Report.is_as_asked`.
"""
