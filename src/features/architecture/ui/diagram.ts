import { Graph, layout } from "@dagrejs/dagre";
import { type Html, html } from "./html.ts";

export interface Box {
  id: string;
  label: string;
  note: string;
  url: string;
  tone?: "cycle" | "focus";
}

export interface Arrow {
  from: string;
  to: string;
  title: string;
  closesCycle?: boolean;
}

const CHARACTER_WIDTH = 7.3;
const HEIGHT = 40;
const clipStart = (text: string): string => (text.length > 34 ? `…${text.slice(-33).toWellFormed()}` : text);

/** Leaves out each arrow that a longer way implies, which keeps what reaches what. Cycles' closing arrows all stay. */
export function withoutShortcuts(arrows: readonly Arrow[]): Arrow[] {
  const outgoing = Map.groupBy(
    arrows.filter(({ closesCycle }) => !closesCycle),
    ({ from }) => from,
  );
  return arrows.filter((arrow) => {
    const beyond = new Set([arrow.from]);
    for (const id of beyond) for (const other of outgoing.get(id) ?? []) if (other !== arrow) beyond.add(other.to);
    return arrow.closesCycle || !beyond.has(arrow.to);
  });
}

interface Point {
  x: number;
  y: number;
}

/** A smooth line that bends towards each inner point. */
function curveThrough(points: Point[]): string {
  const at = ({ x, y }: Point): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const parts = points.map((point, i) => {
    const next = points[i + 1];
    if (i === 0 || !next) return `${i === 0 ? "M" : "L"}${at(point)}`;
    return `Q${at(point)} ${at({ x: (point.x + next.x) / 2, y: (point.y + next.y) / 2 })}`;
  });
  return parts.join("");
}

/** Each box is a link, so the keyboard reaches it. */
export function diagram(title: string, boxes: readonly Box[], arrows: readonly Arrow[], direction: "TB" | "LR"): Html {
  const index = new Map(boxes.map(({ id }, i) => [id, String(i)]));
  const graph = new Graph({ multigraph: true });
  graph.setGraph({
    rankdir: direction,
    nodesep: 12,
    edgesep: 8,
    ranksep: direction === "TB" ? 26 : 56,
    marginx: 24,
    marginy: 8,
  });
  boxes.forEach(({ label, note }, i) => {
    const width = Math.max(clipStart(label).length, clipStart(note).length * 0.85) * CHARACTER_WIDTH + 20;
    graph.setNode(String(i), { width, height: HEIGHT });
  });
  // Laid out backwards, a closing arrow points up against the flow.
  const edges = arrows.map(({ from, to, closesCycle }, i) => {
    const [v = "", w = ""] = (closesCycle ? [to, from] : [from, to]).map((id) => index.get(id));
    graph.setEdge(v, w, {}, String(i));
    return { v, w, name: String(i) };
  });
  layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const lines = arrows.map(({ title, closesCycle }, i) => {
    const edge = edges[i] as (typeof edges)[number];
    const points: Point[] = graph.edge(edge).points;
    return html`<path class="arrow ${closesCycle && "closing"}" data-ends="${edge.v} ${edge.w}" marker-end="url(#tip)"
      d="${curveThrough(closesCycle ? points.toReversed() : points)}"><title>${title}</title></path>`;
  });
  const links = boxes.map(({ label, note, url, tone }, i) => {
    const { x, y, width } = graph.node(String(i));
    return html`<a class="box ${tone}" data-box="${i}" href="${url}"><title>${label}</title>
      <rect x="${x - width / 2}" y="${y - HEIGHT / 2}" width="${width}" height="${HEIGHT}" rx="6"/>
      <text x="${x}" y="${y - 3}">${clipStart(label)}</text><text class="note" x="${x}" y="${y + 12}">${clipStart(note)}</text></a>`;
  });
  return html`<div class="diagram"><svg role="group" aria-label="${title}" width="${width}" viewBox="0 0 ${width} ${height}">
    <marker id="tip" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="7" markerHeight="7" markerUnits="userSpaceOnUse" orient="auto">
    <path d="M0 0L8 4L0 8z" fill="context-stroke"/></marker>${lines}${links}</svg></div>`;
}
