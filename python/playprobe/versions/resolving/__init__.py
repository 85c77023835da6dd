"""Fetches the files of a version: a folder, a commit or a release on PyPI."""
