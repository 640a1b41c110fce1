import { isSolid, randomId, type SceneElement } from "../scene/element";
import type { Box } from "../scene/geometry";
import type { Drawback } from "./layout/drawbacks";
import { quote } from "./payload";
import { Transaction } from "./transaction";

/** A picture that a call asks for. It shows the drawing as the whole call leaves it. */
export interface Export {
  path: string;
  /** Undefined for the whole drawing. */
  ids?: string[];
  /** The position of the operation. */
  index: number;
}

/** The transaction of one `surface_apply`, and the ids that its operations name. */
export class Call extends Transaction {
  /** The position of the running operation. */
  index = 0;
  readonly created: string[] = [];
  /** The elements that operations set out to change, each with the first operation that did. */
  readonly claimed = new Map<string, number>();
  /** The elements that had to make room, each with the first operation that pushed it. */
  readonly pushed = new Map<string, number>();
  /** The pictures to write once the call has been applied. */
  readonly exports: Export[] = [];
  /** Elements that Mermaid laid out, by operation. Where they overlap each other, they are meant to. */
  readonly laidOut = new Map<string, number>();
  /** The row that is filling with elements that were given no position. */
  freeRow?: Box;
  /** The elements that were given no position, and stand wherever there was room. */
  readonly unplaced = new Set<string>();
  /** Why a layout kept the drawing's arrangement, if it did. */
  drawbacks?: Drawback[];

  /** A copy in which to try edits out. They are dropped with it, unless this call adopts them. */
  trial(): Call {
    const trial = new Call(this.all(), this.typesetter);
    trial.index = this.index;
    trial.created.push(...this.created);
    for (const id of this.unplaced) trial.unplaced.add(id);
    for (const id of this.unrouted) trial.unrouted.add(id);
    return trial;
  }

  /** A copy of the drawing as it was before this call. */
  atStart(): Call {
    return new Call(this.originals(), this.typesetter);
  }

  /** Takes over the edits of a trial, which must have added no element. */
  adopt(trial: Call): void {
    for (const { after } of trial.edits()) this.patch(after.id, after);
    this.claim(this.subjectsOf(trial.claimed.keys()));
    this.recordPushed(this.subjectsOf(trial.pushed.keys()));
    this.remarks.push(...trial.remarks);
    this.unrouted.clear();
    for (const id of trial.unrouted) this.unrouted.add(id);
  }

  /** The element that the model means by `id`; a label stands for its container. */
  named(id: string): SceneElement {
    const [element] = this.subjectsOf([id]);
    if (element) return element;
    const cause = this.wasDeleted(id) ? `element ${quote(id)} has been deleted` : `no element ${quote(id)}`;
    throw new Error(`${cause}; surface_read lists the current ids`);
  }

  /** The element with this id, or the members of the group. */
  unit(id: string): SceneElement[] {
    const members = this.find(id) ? [] : this.members(id);
    return members.length > 0 ? members : [this.named(id)];
  }

  /** An element that an arrow can end on. */
  bindable(id: string): SceneElement {
    const element = this.named(id);
    if (isSolid(element)) return element;
    throw new Error(`an arrow cannot bind to ${element.type} ${quote(id)}; name a shape, text, image or frame`);
  }

  /** Declares that the running operation changes these elements. */
  claim(elements: SceneElement[]): SceneElement[] {
    for (const { id, locked } of elements) {
      if (locked) throw new Error(`the user has locked ${quote(id)}; ask them to unlock it`);
      if (!this.claimed.has(id)) this.claimed.set(id, this.index);
    }
    return elements;
  }

  recordPushed(elements: readonly SceneElement[]): void {
    for (const { id } of elements) if (!this.pushed.has(id)) this.pushed.set(id, this.index);
  }

  /** The id of something new: the model's choice, or a random one. */
  newId(chosen = randomId()): string {
    if (this.find(chosen)) throw new Error(`id ${quote(chosen)} is taken; choose another, or update that element`);
    this.created.push(chosen);
    return chosen;
  }
}
