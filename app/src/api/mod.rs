//! The wasm side of the JavaScript API. `www/src/api/` checks the arguments, and shapes the results.

mod check;
mod code;
mod kernels;
mod run;
mod search;
