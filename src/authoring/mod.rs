//! Tools for authors.
