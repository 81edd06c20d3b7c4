//! Keeps an editor's backup up to date, on a thread so that a slow disk does not hold up its frames.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::{Backup, Backups};
use crate::content::format::Change;

/// Dropping it waits for the last write, even in a panic.
pub struct BackupWriter {
    running: Option<(Sender<Order>, JoinHandle<()>)>,
    /// Is disconnected once the last order has been carried out.
    last_order: Option<Receiver<()>>,
    failure: Arc<Mutex<Option<String>>>,
}

struct Order {
    changes: Vec<Change>,
    restored: Option<Backup>,
    _pending: Sender<()>,
}

impl BackupWriter {
    pub fn start(backups: Backups) -> Self {
        let ((sender, orders), failure) = (mpsc::channel(), Arc::<Mutex<_>>::default());
        let told = failure.clone();
        let thread = thread::spawn(move || {
            let mut writer =
                Writer { backups, own: None, written: Vec::new(), outdated: Vec::new() };
            while let Ok(first) = orders.recv() {
                let mut newest: Order = first;
                writer.outdated.extend(newest.restored.take());
                for mut order in orders.try_iter() {
                    writer.outdated.extend(order.restored.take());
                    newest = order;
                }
                let outcome = writer.write(std::mem::take(&mut newest.changes));
                told.lock().into_iter().for_each(|mut told| *told = outcome.clone().err());
            }
        });
        Self { running: Some((sender, thread)), last_order: None, failure }
    }

    /// Has the backup hold these changes, or go if there are none. One that they were `restored`
    /// from goes too, but only once that has been done.
    pub fn keep(&mut self, changes: Vec<Change>, restored: Option<Backup>) {
        let (_pending, done) = mpsc::channel();
        self.last_order = Some(done);
        if let Some((orders, _)) = &self.running {
            let _ = orders.send(Order { changes, restored, _pending });
        }
    }

    pub fn wait(&self) {
        let _ = self.last_order.as_ref().map(Receiver::recv);
    }

    /// Why the last write failed, if it did.
    pub fn failure(&self) -> Option<String> {
        self.failure.lock().ok()?.clone()
    }
}

impl Drop for BackupWriter {
    fn drop(&mut self) {
        if let Some((orders, thread)) = self.running.take() {
            drop(orders);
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
