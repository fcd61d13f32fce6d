/** A choice that belongs to this computer's window, not to the team, so it is not on the trail. */
export class Setting<T extends string> {
  #key: string;
  #value: T;

  constructor(key: string, fallback: T) {
    this.#key = key;
    this.#value = $state((localStorage.getItem(key) as T | null) ?? fallback);
  }

  get value() {
    return this.#value;
  }

  set value(value: T) {
    this.#value = value;
    localStorage.setItem(this.#key, value);
  }
}
