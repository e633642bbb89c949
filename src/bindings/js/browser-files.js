// The files of one job in a browser, in Emscripten's file system.

const HOME = "/job";
const BLOBS = "/blobs";
/** A Blob up to this size is copied, which lets a job replace it. A larger one is read as it is needed. */
const MOST_COPIED_BYTES = 1 << 20;

export class JobFolder {
  /** @param {import("./inner.js").Wasm} wasm */
  constructor({ FS, WORKERFS }) {
    this.FS = FS;
    this.blobSystem = WORKERFS;
    /** @type {Set<number>} The ids of the files that it started with. An output always gets a new one. */
    this.given = new Set();
    for (const folder of [HOME, BLOBS]) FS.mkdir(folder);
    FS.chdir(HOME);
  }

  /** @param {NonNullable<import("./index.js").Options["files"]>} files */
  async fill(files) {
    /** @type {{ name: string, data: Blob }[]} */
    const blobs = [];
    for (const [name, content] of Object.entries(files)) {
      if (name.split("/").some((part) => part === "" || part === "..")) {
        throw new Error(`"${name}" cannot name one of the files: write a relative path, with no ".."`);
      }
      const path = `${HOME}/${name}`;
      this.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      if (content instanceof Blob && content.size > MOST_COPIED_BYTES) {
        this.FS.symlink(`${BLOBS}/${blobs.length}`, path);
        blobs.push({ name: `${blobs.length}`, data: content });
      } else {
        const bytes = content instanceof Blob ? await content.arrayBuffer() : content;
        this.FS.writeFile(path, bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes);
      }
      this.given.add(this.FS.lstat(path).ino);
    }
    this.FS.mount(this.blobSystem, { blobs }, BLOBS);
  }

  /** The files that the job has written, by their paths. */
  written() {
    const files = this.entries(HOME).filter(({ id, isFolder }) => !isFolder && !this.given.has(id));
    return Object.fromEntries(files.map(({ path }) => [path.slice(HOME.length + 1), this.FS.readFile(path)]));
  }

  remove() {
    this.FS.chdir("/");
    this.FS.unmount(BLOBS);
    for (const { path, isFolder } of this.entries(HOME)) this.FS[isFolder ? "rmdir" : "unlink"](path);
    for (const folder of [HOME, BLOBS]) this.FS.rmdir(folder);
  }

  /**
   * @param {string} folder
   * @returns {{ path: string, id: number, isFolder: boolean }[]} All beneath it, each folder after its contents.
   */
  entries(folder) {
    /** @type {string[]} */
    const names = this.FS.readdir(folder).filter((/** @type {string} */ name) => name !== "." && name !== "..");
    return names.flatMap((name) => {
      const path = `${folder}/${name}`;
      const { ino, mode } = this.FS.lstat(path);
      const isFolder = this.FS.isDir(mode);
      return [...(isFolder ? this.entries(path) : []), { path, id: ino, isFolder }];
    });
  }
}
