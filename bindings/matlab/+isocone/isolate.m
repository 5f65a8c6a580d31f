function result = isolate(profile, varargin)
%ISOLATE The codes for a colour, or for many.
%   RESULT = ISOCONE.ISOLATE(PROFILE, [L M S]) takes cone contrasts as fractions. RESULT.stimulus and
%   RESULT.background are codes, and RESULT.achieved is the contrast that they give. An N-by-3 matrix gives a row of
%   each for each colour.
%
%   'budget', true adds every other field of the command's JSON, such as max_contrast, leak, and for one colour the
%   error budget. 'symmetric', true adds the opposite pole.
%
%   Options are names and values, and have the names of the command line's flags, with underscores:
%     the colour      in place of [L M S], one of 'excitation', 'dkl_brainard', 'dkl_psychopy', 'macleod_boynton',
%                     'xyY', 'intensity', 'luminance_contrast', or relative to 'white': 'lab', 'lch_ab', 'luv',
%                     'lch_uv', 'srgb'
%     the background  'background' as codes, or in any space, such as 'background_xyY'. Else it is half light
%     the delivery    'dither', N; or 'noisy_bit', 'round' or 'best_triplet', true; and 'bits'
%     its size        'area', its share of the screen, for a display whose light depends on the whole frame
%     the observer    see HELP ISOCONE.OBSERVER
%
%   Nothing is clipped. Out of gamut is the error isocone:outOfGamut: see HELP ISOCONE.LIMIT.

% This is called on every trial, and in Octave one more function call would take as long as the work.
if isstruct(profile)
    result = isocone_mex('isolate', 1, profile.key, profile.text, profile.path, varargin{:});
else
    result = isocone.internal.call('isolate', profile, varargin{:});
end
end
