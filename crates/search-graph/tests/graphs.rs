//! The exported graphs against petgraph's own algorithms, and the DOT against Graphviz itself.

use std::io::{ErrorKind, Write};
use std::process::{Command, Stdio};

use itertools::Itertools;
use rstest::rstest;
use search_core::{Ranked, Search, StateSpace, Symmetric};
use search_graph::{Colour, Error, Export, Picture, Route, petgraph};

/// For each node, its moves' ends and costs.
struct Table(Vec<Vec<(usize, u32)>>);

impl StateSpace for Table {
    type State = usize;
    type Move = usize;
    type Cost = u32;

    fn successors(&self, &node: &usize, mut emit: impl FnMut(usize, usize, u32)) {
        self.0[node].iter().enumerate().for_each(|(nth, &(to, cost))| emit(nth, to, cost));
    }
}

/// True only of the tables that `torus` makes.
impl Symmetric for Table {}

impl Ranked for Table {
    fn rank_count(&self) -> u64 {
        self.0.len() as u64
    }
    fn rank(&self, &node: &usize) -> u64 {
        node as u64
    }
    fn unrank(&self, rank: u64) -> usize {
        rank as usize
    }
}

fn torus(side: usize) -> Table {
    let steps = [(1, 0), (side - 1, 0), (0, 1), (0, side - 1)];
    let around = |node: usize| {
        steps.map(|(x, y)| ((node + x) % side + (node / side + y) % side * side, 1)).to_vec()
    };
    Table((0..side * side).map(around).collect())
}

#[test]
fn petgraphs_dijkstra_agrees_on_exported_graphs() {
    for mut rng in (0..300).map(fastrand::Rng::with_seed) {
        let nodes = rng.usize(1..40);
        let mut moves =
            || (0..rng.usize(..4)).map(|_| (rng.usize(..nodes), rng.u32(..9))).collect();
        let table = Table((0..nodes).map(|_| moves()).collect());
        let (full, reachable) =
            (Export::new(&table).full().unwrap(), Export::new(&table).reachable(0).unwrap());
        assert_eq!(full.graph().edge_count(), table.0.iter().map(Vec::len).sum::<usize>());
        for states in [&full, &reachable] {
            let costs =
                petgraph::algo::dijkstra(states.graph(), states.node(&0).unwrap(), None, |edge| {
                    edge.weight().cost
                });
            assert_eq!(costs.len(), reachable.graph().node_count());
            for goal in 0..nodes {
                let ours =
                    Search::new(&table, 0).dijkstra(|&node| node == goal).into_result().unwrap();
                assert_eq!(
                    ours.map(|path| path.cost),
                    states.node(&goal).and_then(|node| costs.get(&node).copied())
                );
            }
            let is_real = |edge: &petgraph::graph::Edge<search_graph::Transition<usize, u32>>| {
                table.0[states.graph()[edge.source()]][edge.weight.action]
                    == (states.graph()[edge.target()], edge.weight.cost)
            };
            assert!(states.graph().raw_edges().iter().all(is_real));
        }
    }
}

#[test]
fn each_part_of_a_space_has_its_nodes_and_edges() {
    let space = torus(7);
    let (directed, undirected) = (Export::new(&space), Export::new(&space).undirected());
    let size = |states: search_graph::StateGraph<Table, petgraph::Undirected>| {
        (states.graph().node_count(), states.into_graph().edge_count())
    };
    assert_eq!(size(undirected.full().unwrap()), (49, 98));
    assert_eq!(size(undirected.reachable(3).unwrap()), (49, 98));
    assert_eq!(size(undirected.within(3, 0).unwrap()), (1, 0));
    assert_eq!(size(undirected.within(3, 2).unwrap()), (13, 16));
    assert_eq!(size(undirected.expanded([0, 1, 0]).unwrap()), (8, 7));

    let paths = Search::new(&space, 0).all_shortest(|&node| node == 2 * 7 + 3, |_| 0).unwrap();
    let dag = directed.shortest_paths(&paths).unwrap().into_graph();
    assert_eq!((dag.node_count(), dag.edge_count()), (12, 17));
    assert!(!petgraph::algo::is_cyclic_directed(&dag));
}

#[test]
fn limits_refuse_rather_than_truncate() {
    let space = torus(7);
    let export = |nodes, edges| Export::new(&space).undirected().max_nodes(nodes).max_edges(edges);
    for (nodes, edges, error) in [
        (49, 98, None),
        (48, 98, Some(Error::TooManyNodes(48))),
        (49, 97, Some(Error::TooManyEdges(97))),
    ] {
        assert_eq!(
            [export(nodes, edges).full().err(), export(nodes, edges).reachable(0).err()],
            [error; 2]
        );
    }
    assert_eq!(Export::new(&Table(vec![vec![(5, 1)]])).full().err(), Some(Error::BadRank(5)));
}

fn dot<Ty: petgraph::EdgeType>(picture: &Picture<'_, Table, Ty>) -> String {
    let mut bytes = Vec::new();
    picture.write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[rstest]
#[case(5, "layout=neato")]
#[case(40, "layout=nop2")]
fn output_is_deterministic_and_names_its_engine(#[case] side: usize, #[case] engine: &str) {
    let space = torus(side);
    let draw = || {
        dot(&Picture::new(&Export::new(&space).undirected().reachable(0).unwrap()).path(&[2, 1, 0]))
    };
    assert_eq!(draw(), draw());
    assert!(draw().contains(engine));
    assert_eq!(draw().matches("dir=back").count(), 2);
}

#[test]
fn a_picture_that_would_mislead_is_refused_before_any_output() {
    let (space, mut out) = (torus(3), Vec::new());
    let graph = Export::new(&space).full().unwrap();
    for picture in [
        Picture::new(&graph).ids(|node| (node / 2).to_string()),
        Picture::new(&graph).positions(|_| (f64::NAN, 0.0)),
    ] {
        assert_eq!(picture.write(&mut out).unwrap_err().kind(), ErrorKind::InvalidInput);
    }
    assert_eq!(out, []);
}

/// Plain `dot -Tsvg`, within bounds and with no warning.
fn render(dot: &str) -> String {
    graphviz("dot -Tsvg", dot)
}

fn graphviz(command: &str, dot: &str) -> String {
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!("ulimit -v 1000000; exec timeout 30 {command}")]);
    let mut child =
        shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(dot.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success() && output.stderr.is_empty(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

#[rstest]
#[case::quotes(r#"say "hi" ] } [shape=star"#, None)]
#[case::backslashes(r"a\b \\ end\", None)]
#[case::escapes(r"\N \G \E \T \H \L \l \n \\N", None)]
#[case::entities("&lt; &#65; &amp; &nonsense; <b>x</b> -->", None)]
#[case::bracket("]", None)]
#[case::controls("a\0b\u{1b}c\u{7f}\u{ffff}", Some("a␀b␛c\u{fffd}\u{fffd}"))]
#[case::unicode("żółć 锁 →", None)]
#[case::long(&r#"é"\x"#.repeat(5000), None)]
#[ignore = "needs Graphviz"]
fn awkward_text_comes_back_as_text(
    #[case] text: &str,
    #[case] shown: Option<&str>,
    #[values(false, true)] is_pinned: bool,
) {
    let (space, shown) = (Table(vec![vec![(1, 1)], vec![]]), shown.unwrap_or(text));
    let graph = Export::new(&space).reachable(0).unwrap();
    let mut picture = Picture::labelled(&graph, |_| text.to_owned())
        .ids(|node| format!("{node}{text}"))
        .tooltips(|_| text.to_owned())
        .edge_labels(|_| text.to_owned())
        .title(text)
        .note(text)
        .key(Colour(0x123456), text);
    if is_pinned {
        picture = picture.positions(|&node| (0.0, node as f64)).route(|_, _| Route::Arc).caption(
            (0.0, 3.0),
            text,
            1.0,
        );
    }
    let svg = render(&dot(&picture));
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let svg = roxmltree::Document::parse_with_options(&svg, options).unwrap();
    let texts =
        svg.descendants().filter(|node| node.has_tag_name("text")).filter_map(|node| node.text());
    assert_eq!(texts.filter(|text| text.trim() == shown).count(), 6 + usize::from(is_pinned));
    let tooltips = svg
        .descendants()
        .filter_map(|node| node.attribute(("http://www.w3.org/1999/xlink", "title")));
    assert_eq!(tooltips.collect_vec(), [shown; 2]);
}

#[rstest]
#[ignore = "needs Graphviz"]
fn ids_and_data_read_back_unchanged(
    #[values(r"a\b", r"end\", r"two\\", r#"q\"x"#, r#"\\"&"#, r"\N")] id: &str,
) {
    let space = Table(vec![vec![(1, 7)], vec![]]);
    let graph = Export::new(&space).reachable(0).unwrap();
    let picture = Picture::new(&graph)
        .ids(|node| format!("{node}{id}"))
        .moves(|_| id.to_owned())
        .goals(|&node| node == 1);
    let program = r#"N{printf("%s %s %s\n", $.name, $.distance, $.role)} E{printf("%s %s\n", $.move, $.cost)}"#;
    let listed = graphviz(&format!("gvpr '{program}'"), &dot(&picture));
    assert_eq!(listed, format!("0{id} 0 start\n{id} 7\n1{id} 1 goal\n"));
}

#[rstest]
#[ignore = "needs Graphviz"]
fn the_defaults_render_at_every_size(#[values(1, 3, 16, 27, 28, 100)] side: usize) {
    let space = torus(side);
    let (export, far) = (Export::new(&space), side / 2 * (side + 1));
    let paths = Search::new(&space, 0).all_shortest(|&node| node == far, |_| 0).unwrap();
    let path = paths.iter().next().unwrap().states;
    for graph in [export.reachable(0).unwrap(), export.shortest_paths(&paths).unwrap()] {
        let svg = render(&dot(&Picture::new(&graph).goals(|&node| node == far).path(&path)));
        let captions = svg.matches("<title>_caption").count();
        assert_eq!(svg.matches(r#"class="node""#).count() - captions, graph.graph().node_count());
    }
}
