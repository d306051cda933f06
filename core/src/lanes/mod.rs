//! Which lane reads which, and where a matrix element lives.
