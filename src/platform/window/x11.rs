//! What miniquad cannot do with a window on X11, through a connection of our own.

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ClientMessageEvent, ConnectionExt, EventMask};
use x11rb::rust_connection::RustConnection;

pub struct Window {
    server: RustConnection,
    id: u32,
    root: u32,
    /// `_NET_WM_NAME`, `_NET_WM_STATE` and `_NET_WM_STATE_FULLSCREEN`.
    atoms: [u32; 3],
}

impl Window {
    /// The window that has the focus, or one inside it, with this title. Another program's window may have
    /// the same title.
    pub fn focused(title: &str) -> Option<Self> {
        let (server, screen) = x11rb::connect(None).ok()?;
        let atom = |name: &[u8]| Some(server.intern_atom(false, name).ok()?.reply().ok()?.atom);
        let atoms =
            [atom(b"_NET_WM_NAME")?, atom(b"_NET_WM_STATE")?, atom(b"_NET_WM_STATE_FULLSCREEN")?];
        let root = server.setup().roots.get(screen)?.root;
        let focus =
            Some(server.get_input_focus().ok()?.reply().ok()?.focus).filter(|id| *id != root)?;
        let mut unseen = std::collections::VecDeque::from([focus]);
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
}
