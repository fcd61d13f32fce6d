#![cfg(test)]

mod commands;
mod payloads;
mod project;
mod settings;
