//! Nodes, and the two ways to count them.

use osteon_rotation::EulerOrder;

use crate::Transform;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
        pub struct $name(usize);

        impl $name {
            /// From an index, counting from 0.
            pub const fn new(index: usize) -> Self {
                Self(index)
            }

            /// The index.
            pub const fn index(self) -> usize {
                self.0
            }
        }
    };
}

id! {
    /// An index among joints, with end sites left out.
    JointId
}
id! {
    /// An index among all nodes, end sites included. It indexes a slice or a `Vec` of one entry per
    /// node, as in `world[hand]`.
    NodeId
}

/// Which nodes an array or a graph covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Space {
    /// Joints only, aligned with rotations.
    #[default]
    Joint,
    /// Joints and end sites.
    Node,
}

osteon_rotation::named_enum!(Space, "space", { Joint => "joint", Node => "node", });

/// A joint or an end site.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Node {
    name: String,
    parent: Option<NodeId>,
    pub(crate) rest: Transform,
    end_site: bool,
    euler_order: EulerOrder,
}

impl Node {
    /// A joint under the node at index `parent`, or a root. `rest` is relative to the parent;
    /// an `[x, y, z]` offset will do.
    pub fn joint(
        name: impl Into<String>,
        parent: Option<usize>,
        rest: impl Into<Transform>,
    ) -> Self {
        Self {
            name: name.into(),
            parent: parent.map(NodeId::new),
            rest: rest.into(),
            end_site: false,
            euler_order: EulerOrder::default(),
        }
    }

    /// An end site under the node at index `parent`.
    pub fn end_site(name: impl Into<String>, parent: usize, offset: [f64; 3]) -> Self {
        Self { end_site: true, ..Self::joint(name, Some(parent), offset) }
    }

    /// Sets the order used when the joint's rotation is written as Euler angles (default ZXY).
    #[must_use]
    pub fn with_euler_order(mut self, order: EulerOrder) -> Self {
        self.euler_order = order;
        self
    }

    /// Replaces the rest transform.
    #[must_use]
    pub fn with_rest(mut self, rest: impl Into<Transform>) -> Self {
        self.rest = rest.into();
        self
    }

    pub(crate) fn with_parent(mut self, parent: Option<usize>) -> Self {
        self.parent = parent.map(NodeId::new);
        self
    }

    /// The name, which need not be unique.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The parent; `None` for a root.
    pub fn parent(&self) -> Option<NodeId> {
        self.parent
    }

    /// The rest transform, relative to the parent.
    pub fn rest(&self) -> &Transform {
        &self.rest
    }

    /// Whether it is an end site.
    pub fn is_end_site(&self) -> bool {
        self.end_site
    }

    /// The order used when its rotation is written as Euler angles.
    pub fn euler_order(&self) -> EulerOrder {
        self.euler_order
    }
}
