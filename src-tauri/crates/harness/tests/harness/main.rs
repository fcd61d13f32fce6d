#![cfg(test)]

mod commands;
mod payloads;
mod project;
mod said;
mod settings;
