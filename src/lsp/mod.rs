//! The language server: the protocol, the state of the editor's files, and the threads that answer.
//!
//! The main thread takes each message in turn, and never waits for the check of a large game. One
//! thread checks games and publishes their diagnostics. Another answers the requests that need a
//! finished check, each against the [revision](revision::Revision) that it was asked of.
//!
//! It never works out an answer itself, and never writes a file.

mod answers;
mod capabilities;
mod client;
mod diagnostics;
mod disk;
mod edits;
mod lines;
mod revision;
mod server;
mod symbols;
mod transport;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use lsp_server::Message;

use server::Server;

enum Event {
    Message(Message),
    DiskChanged,
    EndOfInput,
}

/// Serves on standard input and output until the editor has done. Tells whether it asked for a shutdown first.
pub fn serve() -> bool {
    let (events, inbox) = mpsc::channel();
    let mut server = Server::start(events.clone());
    spawn(move || {
        let mut input = std::io::stdin().lock();
        while let Some(message) = transport::read(&mut input) {
            _ = events.send(Event::Message(message));
        }
        _ = events.send(Event::EndOfInput);
    });
    for event in inbox {
        match event {
            Event::Message(Message::Notification(it)) if it.method == "exit" => break,
            Event::EndOfInput => break,
            Event::Message(message) => server.take(message),
            Event::DiskChanged => _ = guarded(|| server.workspace.refresh()),
        }
    }
    server.finish()
}

/// Checking recurses as deep as an expression nests, so a thread has as much stack as a main one.
fn spawn(work: impl FnOnce() + Send + 'static) -> JoinHandle<()> {
    thread::Builder::new().stack_size(8 << 20).spawn(work).expect("a thread can be started")
}

/// Gives nothing if the work panics, which has been printed to standard error by then.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
