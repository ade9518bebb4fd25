// What either back end gives: an answer, or a refusal.

/** @typedef {Record<string, string | number | undefined>} Fields */
/** @typedef {(route: string, query: Record<string, string>, signal: AbortSignal) => Promise<any>} Ask */

/** A question that got no answer. If no word came from the host, its code is `unreachable`. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} code
   * @param {Fields} fields
   */
  constructor(status, code, fields = {}) {
    super(code);
    this.status = status;
    this.code = code;
    this.fields = fields;
  }

  /** Whether the question is at fault, so that asking it again is of no use. */
  get isBadInput() {
    return this.status === 400 || this.status === 414;
  }

  /** Its form as a reply, which a worker can post. */
  get reply() {
    return { status: this.status, body: { code: this.code, fields: this.fields } };
  }
}
