"""C and C++ games, as shared libraries."""
