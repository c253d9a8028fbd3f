export interface FileEdit {
  file: string;
  /** Undefined for a new file. */
  before: string | undefined;
  after: string;
}

/** A definition, some lines of one, or a whole file. Lines count from 1, and `end` is included. */
export interface Place {
  file: string;
  line: number;
  end: number;
}

export interface Surroundings {
  /** Undefined if the file is absent. Throws a `Failure` for a path that may not be used. */
  read(file: string): string | undefined;
  /** What the model was shown or asked about, likeliest first. */
  places: Place[];
  /** Paths that the request names, existing or not. */
  named: string[];
  filesDefining(name: string): Promise<string[]>;
}
