//! Keeps an editor's backup up to date, on a thread so that a slow disk does not hold up its frames.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::{Backup, Backups};
use crate::content::format::Change;

/// Dropping it waits for the last write, even in a panic.
pub struct BackupWriter {
    running: Option<(Sender<Request>, JoinHandle<()>)>,
    /// Is disconnected once the last request has been carried out.
    last_request: Option<Receiver<()>>,
    failure: Arc<Mutex<Option<String>>>,
}

struct Request {
    changes: Vec<Change>,
    restored: Option<Backup>,
    _pending: Sender<()>,
}

impl BackupWriter {
    pub fn start(backups: Backups) -> Self {
        let ((sender, requests), failure) = (mpsc::channel(), Arc::<Mutex<_>>::default());
        let shared = failure.clone();
        let thread = thread::spawn(move || {
            let mut writer =
                Writer { backups, own: None, written: Vec::new(), outdated: Vec::new() };
            while let Ok(first) = requests.recv() {
                let mut newest: Request = first;
                writer.outdated.extend(newest.restored.take());
                for mut request in requests.try_iter() {
                    writer.outdated.extend(request.restored.take());
                    newest = request;
                }
                let outcome = writer.write(std::mem::take(&mut newest.changes));
                shared.lock().into_iter().for_each(|mut shared| *shared = outcome.clone().err());
            }
        });
        Self { running: Some((sender, thread)), last_request: None, failure }
    }

    /// Writes these changes to the backup, or deletes it if there are none. The backup that they were
    /// `restored` from is deleted after that.
    pub fn keep(&mut self, changes: Vec<Change>, restored: Option<Backup>) {
        let (_pending, done) = mpsc::channel();
        self.last_request = Some(done);
        if let Some((requests, _)) = &self.running {
            let _ = requests.send(Request { changes, restored, _pending });
        }
    }

    pub fn wait(&self) {
        let _ = self.last_request.as_ref().map(Receiver::recv);
    }

    /// Why the last write failed, if it did.
    pub fn failure(&self) -> Option<String> {
        self.failure.lock().ok()?.clone()
    }
}

impl Drop for BackupWriter {
    fn drop(&mut self) {
        if let Some((requests, thread)) = self.running.take() {
            drop(requests);
            let _ = thread.join();
        }
    }
}

struct Writer {
    backups: Backups,
    own: Option<Backup>,
    written: Vec<Change>,
    /// Those to remove once the newest changes are safe.
    outdated: Vec<Backup>,
}

impl Writer {
    fn write(&mut self, changes: Vec<Change>) -> Result<(), String> {
        // Someone may have cleared the folder, lock and all.
        self.own.take_if(|own| !own.exists());
        match &self.own {
            _ if changes.is_empty() => self.outdated.extend(self.own.take()),
            Some(_) if changes == self.written => {}
            Some(own) => own.write(&changes)?,
            None => self.own.insert(self.backups.begin()?).write(&changes)?,
        }
        self.written = changes;
        self.outdated.retain(|backup| backup.remove().is_err());
        Ok(())
    }
}
