//! Sends to the editor, from any thread. If it has gone, the end of its input soon ends the server.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gen_lsp_types::Notification;
use lsp_server::{ErrorCode, Message, RequestId, Response};
use serde_json::Value;

pub type Failure = (ErrorCode, String);

pub fn notify<N: Notification>(params: N::Params) {
    send(lsp_server::Notification::new(N::METHOD.as_str().into(), params).into());
}

fn send(message: Message) {
    _ = message.write(&mut std::io::stdout().lock());
}

/// A panic is contained, and leaves nothing that the server shares half changed.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The requests that have no response yet, so that one which is cancelled gets only one.
#[derive(Clone, Default)]
pub struct Pending(Arc<Mutex<BTreeSet<RequestId>>>);

impl Pending {
    pub fn add(&self, id: &RequestId) {
        lock(&self.0).insert(id.clone());
    }

    pub fn has(&self, id: &RequestId) -> bool {
        lock(&self.0).contains(id)
    }

    pub fn respond(&self, id: RequestId, outcome: Result<Value, Failure>) {
        if !lock(&self.0).remove(&id) {
            return;
        }
        send(Message::Response(match outcome {
            Ok(result) => Response { id, response_result: Ok(result) },
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }));
    }
}
