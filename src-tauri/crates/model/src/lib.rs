//! A blocking client for the OpenAI-compatible chat API, as llama.cpp, Ollama and hosted
//! services speak it. It asks one question, offers no tools, and takes only JSON for an answer.
//!
//! A model's reasoning never leaves this crate: it is in no answer and in no error.

mod answer;
mod client;
mod endpoint;
mod error;
mod exchange;
mod roots;

pub use answer::{Answer, without_thinking};
pub use client::{Chat, Client, Limits};
pub use endpoint::{ApiKey, Endpoint, InvalidEndpoint, InvalidKey};
pub use error::{Cause, Failure, Inference};
pub use roots::{InvalidRoots, Roots};
