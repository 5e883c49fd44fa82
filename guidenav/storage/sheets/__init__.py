"""Reads and writes spreadsheets, as CSV and .xlsx. No other package does.

A spreadsheet that a person saved is seldom a clean table. `csv_file` and `xlsx_file` each give a
file's rows as text. `sheet` finds the heading among them, and `asides` tells the records from the
totals, units and notes. What is plainly no record is passed over. What may or may not be one is
refused by its line, since either guess could give wrong numbers unnoticed. `number_style` does the
same for `1.200`, which may have a decimal point or a thousands mark.
"""

from guidenav.storage.sheets.csv_file import csv_text
from guidenav.storage.sheets.sheet import SHEET_SUFFIXES, Sheet, is_sheet, own_sheets, sheet_content

__all__ = ["SHEET_SUFFIXES", "Sheet", "csv_text", "is_sheet", "own_sheets", "sheet_content"]
