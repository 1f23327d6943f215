// WebSockets and HTTP requests, by the numbers that Python gives them.
import type { App, PythonBytes } from "./app";
import { bundleState } from "./downloads";

type Tell = (news: (app: App) => void) => void;

export class Network {
  private readonly sockets = new Map<number, WebSocket>();
  private interrupted = false;

  constructor(private readonly tell: Tell) {}

  dial(connection: number, url: string): void {
    const closed = () => {
      this.interrupted = true;
      this.sockets.delete(connection);
      this.tell((app) => app.closed(connection));
    };
    try {
      const socket = new WebSocket(url);
      socket.binaryType = "arraybuffer";
      socket.onopen = () => {
        this.tell((app) => app.opened(connection));
        this.checkForUpdate();
      };
      socket.onmessage = ({ data }) => this.tell((app) => app.received(connection, new Uint8Array(data)));
      socket.onclose = closed;
      this.sockets.set(connection, socket);
    } catch {
      // A page that came over TLS may not dial without it.
      setTimeout(closed);
    }
  }

  send(connection: number, data: PythonBytes): void {
    const socket = this.sockets.get(connection);
    if (socket?.readyState === WebSocket.OPEN) socket.send(data.toJs());
  }

  hangUp(connection: number): void {
    const socket = this.sockets.get(connection);
    if (!socket) return;
    this.sockets.delete(connection);
    socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
  }

  /** A status of 0 says that nothing answered. */
  fetch(request: number, url: string, timeoutMs: number, form: string): void {
    const post = form ? { method: "POST", body: new URLSearchParams(form) } : {};
    const answer = async (): Promise<[number, Uint8Array, string]> => {
      const response = await fetch(url, { ...post, redirect: "error", signal: AbortSignal.timeout(timeoutMs) });
      return [
        response.status,
        new Uint8Array(await response.arrayBuffer()),
        response.headers.get("content-type") ?? "",
      ];
    };
    answer().then(
      (parts) => this.tell((app) => app.fetched(request, ...parts)),
      () => this.tell((app) => app.fetched(request, 0, new Uint8Array(), "")),
    );
  }

  /** A server that has been away may have come back as another version. */
  private async checkForUpdate(): Promise<void> {
    if (!this.interrupted) return;
    this.interrupted = false;
    if ((await bundleState()) === "updated") this.tell((app) => app.server_updated());
  }
}
