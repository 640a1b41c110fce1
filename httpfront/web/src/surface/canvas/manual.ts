/** The canvas's operations, as the model reads them. */
export const manual = {
  add:
    "{type?, id?, text?, POSITION?, width?, height?, STYLE}. type: rectangle (default), ellipse, diamond, text, frame, " +
    "or line or arrow with points:[[x,y],…]. Choose an id to name it in later operations of the same call. " +
    "Omit width and height: boxes fit their text. POSITION: one of rightOf|leftOf|above|below:ID with gap? (centred on " +
    "ID, or the nearest free spot beside that), or x,y (top left, y grows down); without one it goes below the drawing. " +
    "inside:ID, alone or with a neighbour, puts it in that container, which grows. Instead of POSITION: between:[A,B] " +
    "puts it on the arrow from A to B, making two; around:[IDS] fits a titled rectangle or frame around them. " +
    "Neighbours are pushed aside as needed. " +
    "STYLE: backgroundColor, strokeColor, textColor (#hex or red, orange, yellow, green, teal, blue, purple, pink, gray, " +
    "black, white, transparent), fillStyle (solid|hachure|cross-hatch), strokeStyle (solid|dashed|dotted), " +
    "strokeWidth (2), roughness (0-2), opacity (0-100), rounded, angle (degrees), fontSize (20), " +
    "fontFamily (hand|normal|code), textAlign, verticalAlign, link",
  update:
    '{id, fields}. fields: text (also the label of a box or arrow, or a frame\'s name; "" removes a label), x, y, width, ' +
    "height, STYLE, a box's type, a line's points, and what connect takes (from or to also reroutes). Labels and arrows follow; a box grows to fit",
  delete: "{id} or {ids}. Takes the label too; arrows to it stay, unbound",
  connect:
    "{from, to, id?, text?, elbowed?, startArrowhead?, endArrowhead?, STYLE}. An arrow bound to both elements and " +
    "routed around others. Arrowheads: arrow, triangle, circle, diamond, bar, crowfoot_one, crowfoot_many, none",
  move: "{id or ids, dx?, dy?} or {id or ids, x?, y?}. A frame, a subgraph or a rectangle around others takes its contents along",
  place: "{id or ids, rightOf|leftOf|above|below|inside:ID, gap?}. Moves them next to ID, as in add",
  align:
    "{ids, edge: left|center|right (a column) or top|middle|bottom (a row), gap?}. Lines the others up with the first; " +
    "gap also spaces them evenly, in the order of ids",
  layout:
    "{ids?, direction?: down|right|up|left, force?}. Arranges the drawing, or those elements, in layers along their " +
    "arrows, and reroutes them. Containers and frames keep their contents, groups move whole, locked elements stay. " +
    "Where layers would be worse, it keeps the arrangement, lines it up and says why; force:true discards the arrangement, " +
    "if the user asks for that. End a call with it after adding several boxes",
  group: "{ids, id?}. A group's id then stands for its members in move, place, align, delete and POSITION",
  ungroup: "{id} of a group",
  mermaid:
    "{source, POSITION?}. Lays out a whole diagram as editable elements: flowchart, sequence, class, state, ER, gantt, " +
    "timeline, quadrant (other kinds become an image). Best for a new diagram of more than a few boxes. " +
    "Flowchart nodes keep their ids where those are free",
  export:
    "{path, ids?, replace?}. Writes a .svg or .png of the drawing as this call leaves it, with its fonts. A file that " +
    "is no earlier export is replaced only with replace:true; ask the user first",
};

export type OperationName = keyof typeof manual;
