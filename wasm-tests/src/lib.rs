//! The tests are in `tests/`, and those of the built site in `site/`.
