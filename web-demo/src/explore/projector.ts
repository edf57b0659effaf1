import { Remote } from '../shared/remote.ts';
import type { Frame } from './player.ts';
import type { Room, Settings } from './scene.ts';
import type { Subject } from './subject.ts';
import type { ExploreApi, Opened } from './worker.ts';

const spawn = () => new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

/**
 * Gives each subject a new worker. So a later request can always end an earlier one, a bad file
 * leaves the last one working, and a good one frees all of the last one's heap. What is overtaken
 * rejects with `Cancelled`.
 */
export class Projector {
  #shown: Remote<ExploreApi> | undefined;
  #opening: Remote<ExploreApi> | undefined;

  async open(subject: Subject, moved: Settings, room: Room): Promise<Opened> {
    this.cancel();
    const remote = (this.#opening = new Remote<ExploreApi>(spawn));
    try {
      const opened = await remote.call('open', subject, moved, room);
      this.#shown?.stop();
      [this.#shown, this.#opening] = [remote, undefined];
      return opened;
    } catch (error) {
      remote.stop();
      throw error;
    }
  }

  /** Another frame of what was last opened. */
  render(moved: Settings, room: Room): Promise<Frame> {
    return this.#shown!.call('render', moved, room);
  }

  cancel(): void {
    this.#opening?.stop();
  }
}
