//! What a desktop does to a window, and xdotool cannot.

use std::path::Path;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::*;
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::{Window, eventually};

struct Desktop {
    server: RustConnection,
    window: u32,
}

impl Desktop {
    fn of(window: &Window) -> Self {
        let (server, _) = x11rb::connect(Some(&window.display)).unwrap();
        Self { server, window: window.id.parse().unwrap() }
    }

    fn atom(&self, name: &str) -> u32 {
        self.server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    fn send(&self, event: impl Into<[u8; 32]>) {
        self.server
            .send_event(false, self.window, EventMask::NO_EVENT, event)
            .unwrap()
            .check()
            .unwrap();
    }

    fn tell(&self, message: &str, data: [u32; 5]) {
        self.send(ClientMessageEvent::new(32, self.window, self.atom(message), data));
    }
}

impl Window<'_> {
    pub(super) fn click_close_button(&self) {
        let desktop = Desktop::of(self);
        desktop.tell("WM_PROTOCOLS", [desktop.atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
    }

    /// As a file manager does it.
    pub(super) fn drop_file(&self, file: &Path) {
        let desktop = Desktop::of(self);
        let (server, list) = (&desktop.server, desktop.atom("text/uri-list"));
        let (source, root) = (server.generate_id().unwrap(), server.setup().roots[0].root);
        let (class, plain) = (WindowClass::INPUT_ONLY, CreateWindowAux::new());
        server.create_window(0, source, root, 0, 0, 1, 1, 0, class, 0, &plain).unwrap();
        server.set_selection_owner(source, desktop.atom("XdndSelection"), 0_u32).unwrap();
        desktop.tell("XdndEnter", [source, 5 << 24, list, 0, 0]);
        desktop.tell("XdndPosition", [source, 0, 99 << 16 | 99, 0, desktop.atom("XdndActionCopy")]);
        eventually("the window takes the file", || match server.poll_for_event().unwrap() {
            Some(Event::SelectionRequest(request)) => {
                let SelectionRequestEvent { time, requestor, selection, target, property, .. } =
                    request;
                let address = format!("file://{}\r\n", file.display());
                server
                    .change_property8(
                        PropMode::REPLACE,
                        requestor,
                        property,
                        list,
                        address.as_bytes(),
                    )
                    .unwrap();
                let (response_type, sequence) = (SELECTION_NOTIFY_EVENT, 0);
                desktop.send(SelectionNotifyEvent {
                    response_type,
                    sequence,
                    time,
                    requestor,
                    selection,
                    target,
                    property,
                });
                desktop.tell("XdndDrop", [source, 0, 0, 0, 0]);
                false
            }
            Some(Event::ClientMessage(message)) => message.type_ == desktop.atom("XdndFinished"),
            _ => false,
        });
    }
}
