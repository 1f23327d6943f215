/** Python's bytes, on loan for the length of a call. */
export interface PythonBytes {
  toJs(): Uint8Array<ArrayBuffer>;
}

/** `deadheat_client.browser.app.App`. Times are on the clock of `performance.now()`. */
export interface App {
  /** Brings everything up to date, and returns whether a picture is moving and so wants another frame. */
  update(): boolean;
  /** A picture's operations, as lines of JSON. Unless it is wanted afresh, nothing if it cannot have changed. */
  paint(picture: number, width: number, height: number, density: number, afresh: boolean): string | undefined;
  layer(id: number): string;
  /** Whether the latest press was a finger's or, before any press, whether the device is a touch screen. */
  points_by_touch(isTouch: boolean): void;
  press(key: string, value: string | Uint8Array, beganMs: number): void;
  /** The pointer has moved or, with how far down the page, has been pressed. */
  touch(shareDown: number | undefined, atMs: number): void;
  point(picture: number, kind: "move" | "click" | "tap", x: number, y: number, atMs: number): void;
  /** Returns whether the key was of use. `focus` is the tag of the control that has the focus, if one has. */
  key(code: string, printed: string, focus: string, repeat: boolean, atMs: number): boolean;
  opened(connection: number): void;
  received(connection: number, data: Uint8Array): void;
  closed(connection: number): void;
  fetched(request: number, status: number, body: Uint8Array, contentType: string): void;
  follow(link: string): void;
  back(): void;
  set_hidden(hidden: boolean): void;
  unloading(): void;
  server_updated(): void;
}
