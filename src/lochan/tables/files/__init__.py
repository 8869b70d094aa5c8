"""Folders of plain files, read and written as tables."""
