//! Writes unsaved work to the recovery folder from a thread of its own, so that it goes on whatever the window does.

use std::sync::{Arc, Mutex, mpsc};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use eframe::egui::Context;

use crate::store::{Autosave, WorldFile};
use crate::world::World;

const DELAY: Duration = Duration::from_secs(2);

/// A world and the file that it came from, or `None` once there is nothing to lose.
type Unsaved = Option<(Arc<World>, Option<WorldFile>)>;

pub struct Autosaver {
    worker: Option<(mpsc::Sender<Unsaved>, JoinHandle<()>)>,
    trouble: Arc<Mutex<Option<String>>>,
}

impl Autosaver {
    pub fn start(context: &Context, mut file: Autosave) -> Self {
        let ((sender, receiver), trouble) = (mpsc::channel::<Unsaved>(), Arc::new(Mutex::new(None)));
        let (context, report) = (context.clone(), trouble.clone());
        let thread = std::thread::spawn(move || {
            while let Ok(mut latest) = receiver.recv() {
                let due = Instant::now() + DELAY;
                while let Some(newer) = latest
                    .as_ref()
                    .and_then(|_| receiver.recv_timeout(due.checked_duration_since(Instant::now())?).ok())
                {
                    latest = newer;
                }
                match latest.map(|(world, origin)| file.write(&world, origin.as_ref())) {
                    None => file.discard(),
                    Some(Ok(())) => {}
                    Some(Err(error)) => {
                        report.lock().into_iter().for_each(|mut report| {
                            *report = Some(format!("Autosave is not working, so save often. {error}"))
                        });
                        context.request_repaint();
                    }
                }
            }
        });
        Self { worker: Some((sender, thread)), trouble }
    }

    pub fn keep(&self, unsaved: Unsaved) {
        self.worker.as_ref().map(|(sender, _)| sender.send(unsaved));
    }

    pub fn take_trouble(&self) -> Option<String> {
        self.trouble.lock().ok()?.take()
    }
}

/// What is still waiting is written first, even while a panic unwinds.
impl Drop for Autosaver {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.worker.take() {
            drop(sender);
            thread.join().ok();
        }
    }
}
