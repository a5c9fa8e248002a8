//! SLEAP's skeleton JSON, which is jsonpickle: an object is spelled out once, and later referred to
//! by its place in the order of appearance. sleap-io spells a node out in every link, and
//! counts nodes apart from the types of edge.

use std::collections::HashSet;

use osteon_structure::Structure;
use serde_json::Value;

use super::from_edges;
use crate::Error;

const SYMMETRY: u64 = 2;

#[derive(Clone)]
enum Object {
    Node(String),
    EdgeType(u64),
}

/// The graph in a skeleton file, a template, a training configuration or a list of one.
pub(super) fn graph(json: &Value) -> Option<&Value> {
    let places = [
        "",
        "/nx_graph",
        "/0",
        "/0/nx_graph",
        "/data/labels/skeletons/0",
        "/data/labels/skeletons/0/nx_graph",
    ];
    places
        .iter()
        .filter_map(|place| json.pointer(place))
        .find(|graph| graph["links"].is_array() && graph["nodes"].is_array())
}

fn spelled_name(node: &Value) -> Option<&str> {
    let places = ["/py~1state/py~1tuple/0", "/py~1state/name", "/name"];
    places.iter().find_map(|place| node.pointer(place)?.as_str())
}

/// The objects that have been spelled out so far.
#[derive(Default)]
struct Objects {
    /// Nodes and types together, as jsonpickle counts them.
    all: Vec<Object>,
    /// Each node once, and the types, for a file that counts them apart.
    nodes: Vec<Object>,
    names: HashSet<String>,
    types: Vec<Object>,
    counts_apart: bool,
}

impl Objects {
    fn earlier(list: &[Object], value: &Value) -> Option<Object> {
        list.get(usize::try_from(value["py/id"].as_u64()?).ok()?.checked_sub(1)?).cloned()
    }

    fn node(&mut self, value: &Value) -> Option<String> {
        if let Some(name) = spelled_name(value) {
            self.all.push(Object::Node(name.to_owned()));
            if self.names.insert(name.to_owned()) {
                self.nodes.push(Object::Node(name.to_owned()));
            }
            return Some(name.to_owned());
        }
        match Self::earlier(if self.counts_apart { &self.nodes } else { &self.all }, value)? {
            Object::Node(name) => Some(name),
            Object::EdgeType(_) => None,
        }
    }

    fn edge_type(&mut self, value: &Value) -> Option<u64> {
        if let Some(kind) = value.pointer("/py~1reduce/1/py~1tuple/0").and_then(Value::as_u64) {
            self.all.push(Object::EdgeType(kind));
            self.types.push(Object::EdgeType(kind));
            return Some(kind);
        }
        match Self::earlier(if self.counts_apart { &self.types } else { &self.all }, value) {
            Some(Object::EdgeType(kind)) => Some(kind),
            // sleap-io's number for a type is the type itself.
            _ => value["py/id"].as_u64().filter(|kind| self.counts_apart && *kind <= SYMMETRY),
        }
    }
}

pub(crate) struct Graph {
    pub(crate) points: Vec<String>,
    edges: Vec<[String; 2]>,
    pairs: Vec<[String; 2]>,
}

impl Graph {
    /// A skeleton in an `.slp` file, which refers to `nodes` by their places.
    #[cfg(feature = "hdf5")]
    pub(crate) fn of_slp(skeleton: &Value, nodes: &Value) -> Result<Self, Error> {
        let graph =
            graph(skeleton).ok_or_else(|| Error::invalid("the SLEAP file has no skeleton"))?;
        Self::new(graph, true, |_, node| {
            Some(spelled_name(nodes.get(usize::try_from(node.as_u64()?).ok()?)?)?.to_owned())
        })
    }

    fn new(
        graph: &Value,
        counts_apart: bool,
        name: impl Fn(&mut Objects, &Value) -> Option<String>,
    ) -> Result<Self, Error> {
        let mut objects = Objects { counts_apart, ..Objects::default() };
        let (mut edges, mut pairs) = (Vec::new(), Vec::new());
        let unreadable = |what: &str, index: usize| {
            Error::invalid(format!(
                "{what} {} of the SLEAP skeleton refers to nothing that comes before it",
                index + 1
            ))
        };
        let node = |objects: &mut Objects, value: &Value, what: &str, index: usize| {
            let name = name(objects, value).ok_or_else(|| unreadable(what, index))?;
            crate::text::check_name(&name).map_err(Error::invalid).map(|()| name)
        };
        let list = |name: &str| graph[name].as_array().into_iter().flatten().enumerate();
        for (index, link) in list("links") {
            let from = node(&mut objects, &link["source"], "link", index)?;
            let ends = [from, node(&mut objects, &link["target"], "link", index)?];
            match objects.edge_type(&link["type"]).ok_or_else(|| unreadable("link", index))? {
                SYMMETRY => pairs.push(ends),
                _ => edges.push((link["edge_insert_idx"].as_u64(), ends)),
            }
        }
        let points =
            list("nodes").map(|(index, own)| node(&mut objects, &own["id"], "node", index));
        let points = points.collect::<Result<_, _>>()?;
        edges.sort_by_key(|(inserted, _)| *inserted);
        Ok(Self { points, edges: edges.into_iter().map(|(_, ends)| ends).collect(), pairs })
    }

    pub(crate) fn structure(&self) -> Result<Structure, Error> {
        from_edges(&self.points, &self.edges, &self.pairs)
    }
}

pub(super) fn read(graph: &Value) -> Result<Structure, Error> {
    // A file does not say how it counts. Where both ways work, they agree.
    let counted = |apart: bool| Graph::new(graph, apart, Objects::node)?.structure();
    counted(false).or_else(|error| counted(true).map_err(|_| error))
}
