//! What miniquad cannot do with a window on X11, through a connection of our own.

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, PropMode};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

pub struct Window {
    server: RustConnection,
    id: u32,
    root: u32,
    /// `_NET_WM_NAME`, `UTF8_STRING`, `_NET_WM_STATE` and `_NET_WM_STATE_FULLSCREEN`.
    atoms: [u32; 4],
}

impl Window {
    pub fn titled(title: &str) -> Option<Self> {
        Self::find(title, |_, root| Some(root))
    }

    /// The window that has the focus, if it has this title. Another program's window may have the same one.
    pub fn focused(title: &str) -> Option<Self> {
        let focus = |server: &RustConnection, root| {
            Some(server.get_input_focus().ok()?.reply().ok()?.focus).filter(|id| *id != root)
        };
        Self::find(title, focus)
    }

    /// Searches the window that `top` gives, and those inside it.
    fn find(title: &str, top: fn(&RustConnection, u32) -> Option<u32>) -> Option<Self> {
        let (server, screen) = x11rb::connect(None).ok()?;
        let atom = |name: &[u8]| Some(server.intern_atom(false, name).ok()?.reply().ok()?.atom);
        let atoms = [
            atom(b"_NET_WM_NAME")?,
            atom(b"UTF8_STRING")?,
            atom(b"_NET_WM_STATE")?,
            atom(b"_NET_WM_STATE_FULLSCREEN")?,
        ];
        let root = server.setup().roots.get(screen)?.root;
        let mut unseen = std::collections::VecDeque::from([top(&server, root)?]);
        while let Some(id) = unseen.pop_front() {
            let name = server.get_property(false, id, atoms[0], AtomEnum::ANY, 0, 64).ok()?.reply();
            if name.is_ok_and(|name| name.value == title.as_bytes()) {
                return Some(Self { server, id, root, atoms });
            }
            let tree = server.query_tree(id).ok()?.reply();
            unseen.extend(tree.into_iter().flat_map(|tree| tree.children));
        }
        None
    }

    /// Asks the window manager, which may refuse.
    pub fn set_fullscreen(&self, is_on: bool) {
        let [.., state, fullscreen] = self.atoms;
        let event =
            ClientMessageEvent::new(32, self.id, state, [is_on.into(), fullscreen, 0, 1, 0]);
        let mask = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        let _ = self.server.send_event(false, self.root, mask, event);
        let _ = self.server.flush();
    }

    pub fn is_fullscreen(&self) -> Option<bool> {
        let [.., state, fullscreen] = self.atoms;
        let states = self.server.get_property(false, self.id, state, AtomEnum::ATOM, 0, 64).ok()?;
        Some(states.reply().ok()?.value32()?.any(|it| it == fullscreen))
    }

    pub fn set_title(&self, title: &str) {
        let [name, utf8, ..] = self.atoms;
        for property in [name, AtomEnum::WM_NAME.into()] {
            // A window whose title cannot be changed is still of use.
            let _ = self.server.change_property8(
                PropMode::REPLACE,
                self.id,
                property,
                utf8,
                title.as_bytes(),
            );
        }
        let _ = self.server.flush();
    }
}
